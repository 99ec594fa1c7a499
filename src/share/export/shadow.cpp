// A second copy of an object, in exportable memory on the same device. OpenGL does the copying.

#include <optional>

#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "share/export/exported_memory.hpp"
#include "share/export/gl_sync.hpp"
#include "share/export/platform.hpp"
#include "share/memory/exportable.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/route_choice.hpp"
#include "share/transfer/pixel_copier.hpp"

namespace lightwell::share {
namespace {

const Format& format_to_copy(const ExportedObject& object, Access access) {
    if (object.binding == GL_TEXTURE_2D_MULTISAMPLE ||
        object.binding == GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        throw Refused("OpenGL cannot copy samples into a shadow",
                      "resolve it with glBlitFramebuffer first");
    }
    if (object.binding == GL_TEXTURE_EXTERNAL_OES) {
        throw Refused("OpenGL cannot copy an external texture into a shadow",
                      "draw it into a 2D texture first");
    }
    if (object.binding == GL_TEXTURE_CUBE_MAP_ARRAY && gl::is_es()) {
        throw Refused("OpenGL ES cannot copy a cube map array into a shadow",
                      "use a 2D array texture");
    }
    const Format* format = find_format(static_cast<GLint>(object.layout.internal_format));
    if (format == nullptr) {
        throw Refused(
            fmt::format("a shadow cannot hold its format, {:#06x}", object.layout.internal_format),
            "use one that Lightwell's textures can have");
    }
    if (format->has_stencil() && access != Access::read) {
        throw Refused("writing its depth would ruin its stencil", "export it for reading only");
    }
    return *format;
}

class Shadow final : public ExportedMemory {
public:
    Shadow(gl::ContextState& context, const ExportedObject& object, const ExportOptions& options)
        : object_(object), storage_(context), cache_(context), image_(context) {
        is_shadow = true;
        layout = object.layout;
        if (object.buffer == 0) {
            format_ = &format_to_copy(object, options.access);
            // OpenGL ES has no glGetTexImage.
            if (object.binding == GL_RENDERBUFFER || gl::is_es()) {
                image_.adopt(static_cast<TextureKind>(object.binding), object.name);
                copier_.emplace(image_);
                format_ = &image_.format();  // An unsized one may hold floats there.
            }
            layout.dtype = format_->dtype;
            layout.channels = format_->stored_channels();
            layout.stride = layout.width * format_->texel_bytes();
            layout.size = layout.stride * layout.height * layout.depth;
        }
        const core::Queue queue = home_queue(context);
        storage_.allocate(layout.offset + layout.size);
        attachment_ = queue.is_cuda() ? attach_imported(storage_, queue, Ordering::fences)
                                      : attach_pinned(storage_);
        const std::shared_ptr<Exportable> memory = storage_.exportable();
        layout.kind = options.kind.value_or(memory->kind());
        layout.allocation_size = memory->size();
        descriptor = memory->descriptor(layout.kind);
    }

    [[nodiscard]] GLuint gl_buffer() const override { return storage_.name(); }

    void update_importer() override {
        gl::memory_barrier(GL_ALL_BARRIER_BITS);  // For what shaders have stored.
        const gl::ErrorScope errors;
        if (object_.buffer != 0) {
            copy_range(storage_.name(), object_.buffer);
        } else if (copier_) {
            copier_->pack(whole_image(), storage_.name());
        } else {
            const gl::PixelStore store(gl::PixelDirection::pack, storage_.name());
            for_each_image([&](GLenum target, void* place) {
                glGetTexImage(target, layout.level, format_->gl_format, format_->gl_type(), place);
            });
        }
        errors.check(fmt::format("copy {} into its shadow", object_.label()));
    }

    void update_gl() override {
        const gl::ErrorScope errors;
        cache_.forget(storage_.name(), layout.offset);
        if (object_.buffer != 0) {
            copy_range(object_.buffer, storage_.name());
        } else if (copier_) {
            copier_->unpack(whole_image(), storage_.name());
        } else {
            const gl::PixelStore store(gl::PixelDirection::unpack, storage_.name());
            for_each_image([&](GLenum target, void* place) { upload(target, place); });
        }
        errors.check(fmt::format("copy the shadow into {}", object_.label()));
    }

private:
    void copy_range(GLuint to, GLuint from) const {
        const gl::Bound source(GL_COPY_READ_BUFFER, from);
        const gl::Bound target(GL_COPY_WRITE_BUFFER, to);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, layout.offset, layout.offset,
                            layout.size);
    }

    [[nodiscard]] Request whole_image() const {
        const bool is_face = object_.target() != object_.binding;
        const int face = static_cast<int>(object_.target()) - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
        return {.level = layout.level,
                .box = {0, 0, is_face ? face : 0, layout.width, layout.height, layout.depth}};
    }

    /// Binds the texture, and calls `action(target, place)` once, or for each face of a cube.
    template <class Action>
    void for_each_image(const Action& action) const {
        const gl::Bound bound(object_.binding, object_.name);
        if (object_.target() != GL_TEXTURE_CUBE_MAP) {
            return action(object_.target(), nullptr);
        }
        for (int face = 0; face < layout.depth; ++face) {
            action(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face,
                   reinterpret_cast<void*>(face * layout.stride * layout.height));
        }
    }

    void upload(GLenum target, const void* place) const {
        const GLenum channels = format_->gl_format;
        const GLenum type = format_->gl_type();
        if (target == GL_TEXTURE_1D) {
            glTexSubImage1D(target, layout.level, 0, layout.width, channels, type, place);
        } else if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY ||
                   target == GL_TEXTURE_CUBE_MAP_ARRAY) {
            glTexSubImage3D(target, layout.level, 0, 0, 0, layout.width, layout.height,
                            layout.depth, channels, type, place);
        } else {
            glTexSubImage2D(target, layout.level, 0, 0, layout.width, layout.height, channels, type,
                            place);
        }
    }

    ExportedObject object_;
    const Format* format_ = nullptr;
    BufferStorage storage_;
    AttachmentPtr attachment_;
    ReadCache cache_;
    ImageStorage image_;
    std::optional<PixelCopier> copier_;
};

}  // namespace

std::unique_ptr<ExportedMemory> export_shadow(gl::ContextState& context,
                                              const ExportedObject& object,
                                              const ExportOptions& options) {
    return std::make_unique<Shadow>(context, object, options);
}

}  // namespace lightwell::share
