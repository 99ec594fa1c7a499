#include "gl/guards.hpp"

#include <cstring>

#include "core/errors.hpp"
#include "gl/features.hpp"

namespace lightwell::gl {
namespace {

GLenum binding_query(GLenum target) {
    switch (target) {
        case GL_ARRAY_BUFFER: return GL_ARRAY_BUFFER_BINDING;
        case GL_PIXEL_PACK_BUFFER: return GL_PIXEL_PACK_BUFFER_BINDING;
        case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
        case GL_TEXTURE_2D: return GL_TEXTURE_BINDING_2D;
        case GL_TEXTURE_RECTANGLE: return GL_TEXTURE_BINDING_RECTANGLE;
        case GL_TEXTURE_CUBE_MAP: return GL_TEXTURE_BINDING_CUBE_MAP;
        case GL_TEXTURE_3D: return GL_TEXTURE_BINDING_3D;
        case GL_TEXTURE_2D_ARRAY: return GL_TEXTURE_BINDING_2D_ARRAY;
        case GL_TEXTURE_1D: return GL_TEXTURE_BINDING_1D;
        case GL_TEXTURE_1D_ARRAY: return GL_TEXTURE_BINDING_1D_ARRAY;
        case GL_TEXTURE_CUBE_MAP_ARRAY: return GL_TEXTURE_BINDING_CUBE_MAP_ARRAY;
        case GL_TEXTURE_2D_MULTISAMPLE: return GL_TEXTURE_BINDING_2D_MULTISAMPLE;
        case GL_TEXTURE_2D_MULTISAMPLE_ARRAY: return GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY;
        case GL_TEXTURE_EXTERNAL_OES: return GL_TEXTURE_BINDING_EXTERNAL_OES;
        case GL_TEXTURE_BUFFER: return GL_TEXTURE_BINDING_BUFFER;
        case GL_RENDERBUFFER: return GL_RENDERBUFFER_BINDING;
        case GL_READ_FRAMEBUFFER: return GL_READ_FRAMEBUFFER_BINDING;
        case GL_DRAW_FRAMEBUFFER: return GL_DRAW_FRAMEBUFFER_BINDING;
        case GL_VERTEX_ARRAY: return GL_VERTEX_ARRAY_BINDING;
        case GL_PROGRAM: return GL_CURRENT_PROGRAM;
        case GL_SAMPLER: return GL_SAMPLER_BINDING;
        case GL_TRANSFORM_FEEDBACK: return GL_TRANSFORM_FEEDBACK_BINDING;
        case GL_TRANSFORM_FEEDBACK_BUFFER: return GL_TRANSFORM_FEEDBACK_BUFFER_BINDING;
        default: return target;  // The copy targets are their own queries.
    }
}

void bind(GLenum target, GLuint name) {
    switch (target) {
        case GL_TEXTURE_2D:
        case GL_TEXTURE_RECTANGLE:
        case GL_TEXTURE_CUBE_MAP:
        case GL_TEXTURE_3D:
        case GL_TEXTURE_2D_ARRAY:
        case GL_TEXTURE_1D:
        case GL_TEXTURE_1D_ARRAY:
        case GL_TEXTURE_CUBE_MAP_ARRAY:
        case GL_TEXTURE_2D_MULTISAMPLE:
        case GL_TEXTURE_2D_MULTISAMPLE_ARRAY:
        case GL_TEXTURE_EXTERNAL_OES:
        case GL_TEXTURE_BUFFER: glBindTexture(target, name); break;
        case GL_RENDERBUFFER: glBindRenderbuffer(target, name); break;
        case GL_READ_FRAMEBUFFER:
        case GL_DRAW_FRAMEBUFFER: glBindFramebuffer(target, name); break;
        case GL_VERTEX_ARRAY: glBindVertexArray(name); break;
        case GL_PROGRAM: glUseProgram(name); break;
        case GL_SAMPLER: glBindSampler(active_texture_unit(), name); break;
        case GL_TRANSFORM_FEEDBACK: glBindTransformFeedback(target, name); break;
        default: glBindBuffer(target, name);
    }
}

/// Those that the context has. OpenGL ES swaps no bytes, and packs one image at a time.
std::span<const GLenum> parameters_of(PixelDirection direction) {
    using Parameters = std::array<GLenum, PixelStore::parameter_count>;
    static constexpr Parameters pack{GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,
                                     GL_PACK_SKIP_ROWS, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES,
                                     GL_PACK_SWAP_BYTES};
    static constexpr Parameters unpack{
        GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,  GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
        GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES, GL_UNPACK_SWAP_BYTES};
    const bool packs = direction == PixelDirection::pack;
    const std::span<const GLenum> all = packs ? pack : unpack;
    return is_es() ? all.first(packs ? 4 : 6) : all;
}

struct TransferSetting {
    GLenum name;
    GLfloat neutral;
};

constexpr std::array<TransferSetting, PixelStore::transfer_count> transfer_settings{{
    {GL_RED_SCALE, 1},
    {GL_GREEN_SCALE, 1},
    {GL_BLUE_SCALE, 1},
    {GL_ALPHA_SCALE, 1},
    {GL_DEPTH_SCALE, 1},
    {GL_RED_BIAS, 0},
    {GL_GREEN_BIAS, 0},
    {GL_BLUE_BIAS, 0},
    {GL_ALPHA_BIAS, 0},
    {GL_DEPTH_BIAS, 0},
    {GL_MAP_COLOR, 0},
}};

bool has_pixel_transfer() {
    return !is_es() &&
           (get_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0 &&
           (get_integer(GL_CONTEXT_FLAGS) & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) == 0;
}

/// The setting that packs rows upside down, or GL_NONE.
GLenum row_inversion() {
    if (is_es()) {
        return offers({}, "GL_ANGLE_pack_reverse_row_order") ? GL_PACK_REVERSE_ROW_ORDER_ANGLE
                                                             : GL_NONE;
    }
    // Mesa offers GL_MESA_pack_invert, and searching the extensions would take too long here.
    return std::strstr(gl_string(GL_VERSION), "Mesa") != nullptr ? GL_PACK_INVERT_MESA : GL_NONE;
}

bool exists(GLenum capability) {
    return capability != GL_FRAMEBUFFER_SRGB ||
           offers({.desktop = 30}, "GL_EXT_sRGB_write_control");
}

void set_enabled(GLenum capability, bool enabled) {
    // glEnable and glDisable would set the scissor test of every viewport alike.
    if (capability == GL_SCISSOR_TEST && offers({.desktop = 41}, "GL_OES_viewport_array")) {
        (enabled ? glEnablei : glDisablei)(capability, 0);
    } else {
        (enabled ? glEnable : glDisable)(capability);
    }
}

/// GL has no call that sets an error, so this makes one that fails that way and changes nothing.
void raise_again(GLenum error) {
    GLint unused = 0;
    if (error == GL_INVALID_ENUM) {
        glGetIntegerv(GL_NONE, &unused);
    } else if (error == GL_INVALID_VALUE) {
        glLineWidth(-1);
    } else if (error == GL_INVALID_OPERATION) {
        const Bound nothing(GL_COPY_READ_BUFFER, 0);
        glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &unused);
    } else if (error == GL_INVALID_FRAMEBUFFER_OPERATION) {
        GLuint incomplete = 0;
        glGenFramebuffers(1, &incomplete);
        {
            const Bound bound(GL_DRAW_FRAMEBUFFER, incomplete);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        glDeleteFramebuffers(1, &incomplete);
    } else if (error != GL_NO_ERROR) {
        core::warn(fmt::format("your program had not read OpenGL error {:#06x}", error));
    }
}

}  // namespace

GLint get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLint active_texture_unit() {
    return get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0;
}

Bound::Bound(GLenum target, GLuint name)
    : target_(target), previous_(get_integer(binding_query(target))) {
    bind(target, name);
}

Bound::~Bound() {
    bind(target_, previous_);
}

Disabled::Disabled(GLenum capability)
    : capability_(capability),
      was_enabled_(exists(capability) && glIsEnabled(capability) == GL_TRUE) {
    if (was_enabled_) {
        set_enabled(capability, false);
    }
}

Disabled::~Disabled() {
    if (was_enabled_) {
        set_enabled(capability_, true);
    }
}

PixelStore::PixelStore(PixelDirection direction, GLuint buffer, GLint row_length,
                       GLint image_height)
    : parameters_(parameters_of(direction)),
      buffer_(direction == PixelDirection::pack ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER,
              buffer) {
    const std::array<GLint, parameter_count> values{1, row_length, 0, 0, image_height};
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        previous_.at(index) = get_integer(parameters_[index]);
        glPixelStorei(parameters_[index], values.at(index));
    }
    if (has_pixel_transfer()) {
        auto& previous = previous_transfer_.emplace();
        for (int index = 0; index < transfer_count; ++index) {
            const TransferSetting& setting = transfer_settings.at(index);
            glGetFloatv(setting.name, &previous.at(index));
            if (previous.at(index) != setting.neutral) {
                glPixelTransferf(setting.name, setting.neutral);
            }
        }
    }
    const GLenum inversion = direction == PixelDirection::pack ? row_inversion() : GL_NONE;
    if (inversion != GL_NONE && get_integer(inversion) != 0) {
        inversion_ = inversion;
        glPixelStorei(inversion, GL_FALSE);
    }
}

PixelStore::~PixelStore() {
    for (std::size_t index = 0; index < parameters_.size(); ++index) {
        glPixelStorei(parameters_[index], previous_.at(index));
    }
    for (int index = 0; previous_transfer_ && index < transfer_count; ++index) {
        const TransferSetting& setting = transfer_settings.at(index);
        if (previous_transfer_->at(index) != setting.neutral) {
            glPixelTransferf(setting.name, previous_transfer_->at(index));
        }
    }
    if (inversion_ != GL_NONE) {
        glPixelStorei(inversion_, GL_TRUE);
    }
}

ErrorScope::ErrorScope() {
    for (GLenum& error : users_) {
        error = glGetError();
        if (error == GL_NO_ERROR) {
            break;
        }
    }
}

ErrorScope::~ErrorScope() {
    (void)take();
    for (const GLenum error : users_) {
        raise_again(error);
    }
}

GLenum ErrorScope::take() const {
    const GLenum first = glGetError();
    // Bounded, as a lost context may report for ever.
    GLenum next = first;
    for (std::size_t flag = 0; flag < users_.size() && next != GL_NO_ERROR; ++flag) {
        next = glGetError();
    }
    return first;
}

void ErrorScope::check(std::string_view action) const {
    const GLenum error = take();
    if (error == GL_OUT_OF_MEMORY) {
        core::fail(ErrorKind::out_of_memory, "cannot {}: OpenGL is out of memory", action);
    }
    if (error != GL_NO_ERROR) {
        core::fail(ErrorKind::graphics, "cannot {}: OpenGL error {:#06x}", action, error);
    }
}

}  // namespace lightwell::gl
