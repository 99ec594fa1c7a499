#include <lightwell/share/framebuffer_reader.hpp>

#include <algorithm>
#include <climits>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "share/object/handles.hpp"
#include "share/object/image_object.hpp"
#include "share/transfer/pixel_reader.hpp"
#include "share/transfer/transfer.hpp"

namespace lightwell {
namespace {

using share::Box;

/// The image to read in the bound read framebuffer.
class ReadSource {
public:
    ReadSource(GLuint framebuffer, bool depth) : framebuffer_(framebuffer), depth_(depth) {
        if (glCheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            refuse(framebuffer == 0 ? "the context has no window" : "it is incomplete");
        }
        point_ = depth ? (framebuffer == 0 ? GL_DEPTH : GL_DEPTH_ATTACHMENT)
                       : gl::get_integer(GL_READ_BUFFER);
        if (!gl::is_es()) {
            point_ = point_ == GL_BACK ? GL_BACK_LEFT : point_ == GL_FRONT ? GL_FRONT_LEFT : point_;
        }
        if (point_ == GL_NONE || ask(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE) {
            refuse(depth ? "it has no depth" : "its glReadBuffer has no image");
        }
        const gl::Bound draw(GL_DRAW_FRAMEBUFFER, framebuffer);
        if (framebuffer != 0 && gl::get_integer(GL_SAMPLE_BUFFERS) != 0) {
            refuse("it is multisampled; resolve it with glBlitFramebuffer first");
        }
    }

    /// One that holds the image's values without loss.
    [[nodiscard]] PixelFormat format() const {
        if (depth_) {
            return PixelFormat::depth_component32f;
        }
        const bool is_small = ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) <= 8;
        const bool is_half = ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) <= 16;
        const bool is_red = ask(GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE) == 0 &&
                            ask(GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) == 0;
        const auto pick = [&](PixelFormat red, PixelFormat all) { return is_red ? red : all; };
        using enum PixelFormat;
        switch (ask(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)) {
            case GL_INT: return pick(r32i, rgba32i);
            case GL_UNSIGNED_INT: return pick(r32ui, rgba32ui);
            case GL_FLOAT: return is_half ? pick(r16f, rgba16f) : pick(r32f, rgba32f);
            case GL_SIGNED_NORMALIZED:
                return is_small ? pick(r8_snorm, rgba8_snorm) : pick(r16_snorm, rgba16_snorm);
            default: return is_small ? pick(r8, rgba8) : pick(r16, rgba16);
        }
    }

    /// One that `glBlitFramebuffer` can fill from the image, even in OpenGL ES.
    [[nodiscard]] PixelFormat twin() const {
        using enum PixelFormat;
        if (!depth_) {
            const bool has_ten_bits = ask(GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) == 10;
            return has_ten_bits && format() == rgba16 ? rgb10_a2 : format();
        }
        const GLenum stencil = framebuffer_ == 0 ? GL_STENCIL : point_;
        const bool has_stencil =
            ask_at(stencil, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE &&
            ask_at(stencil, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
        switch (ask(GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)) {
            case 16: return depth_component16;
            case 24: return has_stencil ? depth24_stencil8 : depth_component24;
            default: return has_stencil ? depth32f_stencil8 : depth_component32f;
        }
    }

    /// What all attachments cover: OpenGL reads nothing outside that.
    [[nodiscard]] Box extent() const {
        if (framebuffer_ == 0) {
            const auto [width, height] = gl::read_drawable_size();
            return {.width = width, .height = height};
        }
        Box common{.width = INT_MAX, .height = INT_MAX};
        const auto meet = [&](GLenum point) {
            if (const gl::ObjectName image = image_at(point); image.type != GL_NONE) {
                const Box box = extent_of(image, point);
                common.width = std::min(common.width, box.width);
                common.height = std::min(common.height, box.height);
            }
        };
        meet(GL_DEPTH_ATTACHMENT);
        meet(GL_STENCIL_ATTACHMENT);
        for (GLint index = gl::get_integer(GL_MAX_COLOR_ATTACHMENTS); index-- > 0;) {
            meet(GL_COLOR_ATTACHMENT0 + index);
        }
        return common;
    }

    void require_unmapped(gl::ContextState& context) const {
        if (framebuffer_ == 0) {
            return;
        }
        if (const gl::ObjectName image = image_at(point_); share::is_mapped_in(context, image)) {
            const auto kind =
                image.type == GL_TEXTURE ? TextureKind::texture_2d : TextureKind::renderbuffer;
            share::broken(Rule::gl_use_while_mapped, share::image_label(kind, image.name),
                          fmt::format("as part of framebuffer {}", framebuffer_));
        }
    }

private:
    [[nodiscard]] static gl::ObjectName image_at(GLenum point) {
        const GLenum type = ask_at(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
        const GLuint name =
            type != GL_NONE ? ask_at(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
        return {type, name};
    }

    [[nodiscard]] Box extent_of(gl::ObjectName image, GLenum point) const {
        const GLuint name = image.name;
        if (image.type == GL_RENDERBUFFER) {
            const gl::Bound bound(GL_RENDERBUFFER, name);
            return share::bound_level_extent(GL_RENDERBUFFER, 0);
        }
        const GLint level = ask_at(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        Box box;
        if (!gl::describes_textures()) {
            core::fail(ErrorKind::unavailable, "cannot read framebuffer {}: {}, or renderbuffers",
                       framebuffer_, gl::no_texture_descriptions);
        }
        if (gl::offers({.desktop = 45})) {
            glGetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, &box.width);
            glGetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &box.height);
            return box;
        }
        // Older OpenGL tells a texture's kind only by refusing to bind it as any other.
        for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_2D_ARRAY,
                                    GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP}) {
            const gl::ErrorScope errors;
            const gl::Bound bound(target, name);
            if (errors.take() == GL_NO_ERROR) {
                return share::bound_level_extent(
                    target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target, level);
            }
        }
        refuse("its texture is of a kind that cannot be shared");
    }

    [[nodiscard]] GLint ask(GLenum parameter) const { return ask_at(point_, parameter); }

    [[nodiscard]] static GLint ask_at(GLenum point, GLenum parameter) {
        GLint value = 0;
        glGetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, point, parameter, &value);
        return value;
    }

    [[noreturn]] void refuse(std::string_view why) const {
        core::fail(ErrorKind::invalid_argument, "cannot read framebuffer {}: {}", framebuffer_,
                   why);
    }

    GLuint framebuffer_;
    bool depth_;
    GLenum point_ = GL_NONE;
};

}  // namespace

FramebufferReader::FramebufferReader(gl::Context context, const ShareOptions& options)
    : context_(std::move(context)), options_(options) {}

void FramebufferReader::read_color(std::uint32_t gl_framebuffer, const MutableArrayView& array,
                                   const TransferOptions& options) {
    read(gl_framebuffer, false, array, options);
}

void FramebufferReader::read_depth(std::uint32_t gl_framebuffer, const MutableArrayView& array,
                                   const TransferOptions& options) {
    read(gl_framebuffer, true, array, options);
}

void FramebufferReader::read(std::uint32_t framebuffer, bool depth, const MutableArrayView& array,
                             const TransferOptions& options) {
    const core::TraceRange range("read framebuffer");
    gl::ContextState& context = share::current_state(context_, "the framebuffer reader");
    const share::PixelArray pixels = share::as_writable_pixels(array, options);
    const auto label = [framebuffer] { return fmt::format("framebuffer {}", framebuffer); };
    if (options.level != 0 || (framebuffer != 0 && glIsFramebuffer(framebuffer) == GL_FALSE)) {
        core::fail(ErrorKind::invalid_argument, "this OpenGL context has no {} with a level {}",
                   label(), options.level);
    }
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_READ_FRAMEBUFFER, framebuffer);
    const ReadSource source(framebuffer, depth);
    source.require_unmapped(context);
    const share::Format& format = share::format_of(source.format());
    const Box box = share::place(pixels.size, source.extent(), options, label);
    if (pixels.is_empty()) {
        return;
    }
    const std::int64_t row_pitch = box.width * format.texel_bytes();
    const std::int64_t bytes = box.height * row_pitch;
    if (!pixels_ || pixels_->size() < bytes || share::Handles::object(*pixels_)->is_lost() ||
        !share::Handles::object(*pixels_)->can_serve(pixels.queue)) {
        pixels_ = Buffer::create(context_, bytes, options_);
    }
    const auto& object = share::Handles::object(*pixels_);
    object->link_to(pixels.queue);
    if (reader_ == nullptr) {
        reader_ = std::make_shared<share::PixelReader>(context);
    }
    reader_->read_framebuffer(format, source.twin(), box, {object->gl_name()});
    errors.check("read a framebuffer");

    Mapping mapping;
    share::Handles::map(mapping, object, {.access = Access::read, .bytes = bytes}, pixels.queue);
    read_texels(pixels, {format, box, {object->use().location.data, row_pitch}}, options);
    mapping.unmap();
    if (route() == Route::host_mapped) {
        core::count_host_bytes(bytes);
    }
}

Route FramebufferReader::route() const {
    return pixels_ ? pixels_->route() : Route::undecided;
}

RouteReport FramebufferReader::route_report() const {
    return pixels_ ? pixels_->route_report() : RouteReport{};
}

}  // namespace lightwell
