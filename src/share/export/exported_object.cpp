#include "share/export/exported_object.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "share/route/buffer_storage.hpp"

namespace lightwell::share {
namespace {

constexpr int cube_faces = 6;
/// No driver has more, and asking about a level past its own limit finds nothing.
constexpr int most_levels = 32;

bool is_face(GLenum target) {
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

GLenum binding_of(GLenum target) {
    switch (target) {
        case GL_ARRAY_BUFFER:
        case GL_RENDERBUFFER:
        case GL_TEXTURE_BUFFER:
        case GL_TEXTURE_1D:
        case GL_TEXTURE_2D:
        case GL_TEXTURE_3D:
        case GL_TEXTURE_RECTANGLE:
        case GL_TEXTURE_1D_ARRAY:
        case GL_TEXTURE_2D_ARRAY:
        case GL_TEXTURE_CUBE_MAP:
        case GL_TEXTURE_CUBE_MAP_ARRAY:
        case GL_TEXTURE_2D_MULTISAMPLE:
        case GL_TEXTURE_2D_MULTISAMPLE_ARRAY:
        case GL_TEXTURE_EXTERNAL_OES: return target;
        default: break;
    }
    if (!is_face(target)) {
        throw ExportError(ExportFault::invalid_target,
                          fmt::format("target {:#06x} cannot be exported; name any buffer by "
                                      "GL_ARRAY_BUFFER, and a texture by its own target",
                                      target));
    }
    return GL_TEXTURE_CUBE_MAP;
}

GLint level_parameter(GLenum target, int level, GLenum name) {
    GLint value = 0;
    glGetTexLevelParameteriv(target, level, name, &value);
    return value;
}

GLint texture_parameter(GLenum target, GLenum name) {
    GLint value = 0;
    glGetTexParameteriv(target, name, &value);
    return value;
}

/// One level of one face of the bound texture.
struct Level {
    int width = 0;
    int height = 0;
    int depth = 0;
    GLint format = 0;

    static Level of(GLenum target, int level) {
        const GLenum face = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
        return {level_parameter(face, level, GL_TEXTURE_WIDTH),
                level_parameter(face, level, GL_TEXTURE_HEIGHT),
                level_parameter(face, level, GL_TEXTURE_DEPTH),
                level_parameter(face, level, GL_TEXTURE_INTERNAL_FORMAT)};
    }

    /// The next smaller one. Layers do not shrink.
    [[nodiscard]] Level halved(GLenum target) const {
        return {std::max(width / 2, 1),
                target == GL_TEXTURE_1D_ARRAY ? height : std::max(height / 2, 1),
                target == GL_TEXTURE_3D ? std::max(depth / 2, 1) : depth, format};
    }

    [[nodiscard]] int chain_length(GLenum target) const {
        const int longest = std::max({width, target == GL_TEXTURE_1D_ARRAY ? 1 : height,
                                      target == GL_TEXTURE_3D ? depth : 1});
        return static_cast<int>(std::bit_width(static_cast<unsigned>(longest)));
    }

    friend bool operator==(const Level&, const Level&) = default;
};

bool every_face_is(const Level& wanted, GLenum binding, int level) {
    if (binding != GL_TEXTURE_CUBE_MAP) {
        return Level::of(binding, level) == wanted;
    }
    bool alike = true;
    for (int face = 0; face < cube_faces; ++face) {
        alike = alike && Level::of(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level) == wanted;
    }
    return alike;
}

int layers_of(GLenum binding, const Level& level) {
    switch (binding) {
        case GL_TEXTURE_1D_ARRAY: return level.height;
        case GL_TEXTURE_CUBE_MAP: return cube_faces;
        case GL_TEXTURE_3D: return 1;
        default: return level.depth;
    }
}

void examine_buffer(ExportedObject& object) {
    if (glIsBuffer(object.name) == GL_FALSE) {
        refuse_export(ExportFault::invalid_object, object, "this context has none of that name");
    }
    object.buffer = object.name;
    object.layout.size = buffer_parameter(object.name, GL_BUFFER_SIZE);
    if (object.layout.size == 0) {
        refuse_export(ExportFault::invalid_object, object, "it has no storage");
    }
}

void examine_renderbuffer(ExportedObject& object) {
    if (glIsRenderbuffer(object.name) == GL_FALSE) {
        refuse_export(ExportFault::invalid_object, object, "this context has none of that name");
    }
    const gl::Bound bound(GL_RENDERBUFFER, object.name);
    const auto parameter = [](GLenum name) {
        GLint value = 0;
        glGetRenderbufferParameteriv(GL_RENDERBUFFER, name, &value);
        return value;
    };
    MemoryLayout& layout = object.layout;
    layout.width = parameter(GL_RENDERBUFFER_WIDTH);
    layout.height = parameter(GL_RENDERBUFFER_HEIGHT);
    layout.depth = layout.levels = layout.layers = 1;
    layout.internal_format = parameter(GL_RENDERBUFFER_INTERNAL_FORMAT);
    if (layout.width == 0 || layout.height == 0) {
        refuse_export(ExportFault::invalid_object, object, "it has no storage");
    }
    if (parameter(GL_RENDERBUFFER_SAMPLES) > 1) {
        refuse_export(ExportFault::multisampled_renderbuffer, object,
                      "it is multisampled; resolve it with glBlitFramebuffer first");
    }
}

void examine_buffer_texture(ExportedObject& object) {
    const auto parameter = [](GLenum name) { return level_parameter(GL_TEXTURE_BUFFER, 0, name); };
    object.buffer = parameter(GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
    const std::int64_t whole =
        glIsBuffer(object.buffer) == GL_TRUE ? buffer_parameter(object.buffer, GL_BUFFER_SIZE) : 0;
    MemoryLayout& layout = object.layout;
    layout.internal_format = parameter(GL_TEXTURE_INTERNAL_FORMAT);
    layout.size = whole;
    if (gl::offers({.desktop = 43, .es = 31}, "GL_ARB_texture_buffer_range")) {
        set_range(object, whole, parameter(GL_TEXTURE_BUFFER_OFFSET),
                  parameter(GL_TEXTURE_BUFFER_SIZE));
    }
    if (layout.size <= 0) {
        refuse_export(ExportFault::invalid_object, object, "it has no buffer with storage");
    }
}

/// 0 for a mutable texture. A view's GL_TEXTURE_IMMUTABLE_LEVELS is that of its origin.
int immutable_levels_of(GLenum binding) {
    if (gl::is_es()) {
        const GLint of_view = gl::offers({}, "GL_OES_texture_view")
                                  ? texture_parameter(binding, GL_TEXTURE_VIEW_NUM_LEVELS)
                                  : 0;
        return of_view != 0 ? of_view : texture_parameter(binding, GL_TEXTURE_IMMUTABLE_LEVELS);
    }
    return gl::offers({.desktop = 43}, "GL_ARB_texture_view") &&
                   texture_parameter(binding, GL_TEXTURE_IMMUTABLE_FORMAT) != 0
               ? texture_parameter(binding, GL_TEXTURE_VIEW_NUM_LEVELS)
               : 0;
}

/// The levels that sampling can reach.
struct Chain {
    int base = 0;
    int last = 0;
    bool is_complete = true;
};

Chain chain_of(const ExportedObject& object, int immutable_levels) {
    const GLenum binding = object.binding;
    const bool has_mipmaps =
        binding != GL_TEXTURE_RECTANGLE && binding != GL_TEXTURE_EXTERNAL_OES &&
        binding != GL_TEXTURE_2D_MULTISAMPLE && binding != GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    Chain chain;
    if (has_mipmaps) {
        chain.base = std::min(texture_parameter(binding, GL_TEXTURE_BASE_LEVEL), most_levels);
        chain.last = texture_parameter(binding, GL_TEXTURE_MAX_LEVEL);
    }
    if (immutable_levels > 0) {
        chain.base = std::min(chain.base, immutable_levels - 1);
        chain.last = std::clamp(chain.last, chain.base, immutable_levels - 1);
    }
    if (chain.last < chain.base) {
        chain.is_complete = false;
        return chain;
    }
    Level level = Level::of(binding, chain.base);
    if (std::min({level.width, level.height, level.depth}) == 0 ||
        !every_face_is(level, binding, chain.base)) {
        refuse_export(ExportFault::invalid_object, object,
                      "it is incomplete, as its base level, {}, has no storage{}", chain.base,
                      binding == GL_TEXTURE_CUBE_MAP ? " or has faces that differ" : "");
    }
    chain.last = std::min(chain.last, chain.base + level.chain_length(binding) - 1);
    for (int index = chain.base + 1; index <= chain.last && chain.is_complete; ++index) {
        level = level.halved(binding);
        chain.is_complete = every_face_is(level, binding, index);
    }
    return chain;
}

void examine_image_texture(ExportedObject& object) {
    const GLenum binding = object.binding;
    MemoryLayout& layout = object.layout;
    const int immutable_levels = immutable_levels_of(binding);
    const Chain chain = chain_of(object, immutable_levels);
    if (layout.level != 0 && !chain.is_complete) {
        refuse_export(ExportFault::invalid_object, object,
                      "level {} needs complete mipmaps; fill every level, or lower "
                      "GL_TEXTURE_MAX_LEVEL",
                      layout.level);
    }
    if (layout.level < chain.base || layout.level > chain.last) {
        refuse_export(ExportFault::invalid_level, object, "its levels are {} to {}, not {}",
                      chain.base, chain.last, layout.level);
    }
    const Level level = Level::of(object.target(), layout.level);
    layout.internal_format = level.format;
    layout.width = level.width;
    layout.height = level.height;
    layout.depth = object.target() == GL_TEXTURE_CUBE_MAP ? cube_faces : level.depth;
    layout.levels = chain.is_complete ? chain.last + 1 : 1;
    layout.layers = layers_of(binding, level);
    if (immutable_levels > 0) {
        layout.levels = immutable_levels;
    }
    if (immutable_levels > 0 && (!gl::is_es() || gl::offers({}, "GL_OES_texture_view"))) {
        layout.first_level = texture_parameter(binding, GL_TEXTURE_VIEW_MIN_LEVEL);
        layout.first_layer = texture_parameter(binding, GL_TEXTURE_VIEW_MIN_LAYER);
    }
}

void examine_texture(ExportedObject& object, const gl::ErrorScope& errors) {
    if (glIsTexture(object.name) == GL_FALSE) {
        refuse_export(ExportFault::invalid_object, object, "this context has none of that name");
    }
    if (!gl::describes_textures()) {
        refuse_export(ExportFault::unsupported, object, "{}", gl::no_texture_descriptions);
    }
    const gl::Bound bound(object.binding, object.name);
    if (errors.take() != GL_NO_ERROR) {
        refuse_export(ExportFault::invalid_object, object, "its target is not {:#06x}",
                      object.binding);
    }
    if (object.binding == GL_TEXTURE_BUFFER) {
        examine_buffer_texture(object);
    } else if (object.binding != GL_TEXTURE_EXTERNAL_OES) {  // OpenGL cannot describe that one.
        examine_image_texture(object);
    }
}

}  // namespace

void set_range(ExportedObject& object, std::int64_t whole, GLint offset, GLint size) {
    // Past 2 GiB a driver either clamps its answer, or gives the low 32 bits as Mesa does.
    if (whole > std::numeric_limits<GLuint>::max() ||
        std::max(offset, size) == std::numeric_limits<GLint>::max()) {
        refuse_export(ExportFault::unsupported, object,
                      "OpenGL cannot tell its range in a buffer of {} bytes; export the buffer",
                      whole);
    }
    MemoryLayout& layout = object.layout;
    layout.offset = static_cast<GLuint>(offset);
    layout.size = std::min(size != 0 ? static_cast<GLuint>(size) : whole, whole - layout.offset);
}

std::string ExportedObject::label() const {
    return fmt::format("{} {}",
                       binding == GL_ARRAY_BUFFER   ? "buffer"
                       : binding == GL_RENDERBUFFER ? "renderbuffer"
                                                    : "texture",
                       name);
}

gl::ObjectName ExportedObject::identity() const {
    if (buffer != 0) {
        return {GL_BUFFER, buffer};
    }
    return {binding == GL_RENDERBUFFER ? binding : GL_TEXTURE, name};
}

ExportedObject examine(GLenum target, GLuint name, int level) {
    ExportedObject object{name, binding_of(target), 0, {.gl_target = target, .level = level}};
    if ((target == GL_ARRAY_BUFFER || target == GL_RENDERBUFFER) && level != 0) {
        refuse_export(ExportFault::invalid_level, object, "it has only level 0, not {}", level);
    }
    const gl::ErrorScope errors;
    if (target == GL_ARRAY_BUFFER) {
        examine_buffer(object);
    } else if (target == GL_RENDERBUFFER) {
        examine_renderbuffer(object);
    } else {
        examine_texture(object, errors);
    }
    return object;
}

}  // namespace lightwell::share
