// Descriptors into OpenGL.

#include <algorithm>
#include <array>
#include <vector>

#include <lightwell/share/import.hpp>

#include "gl/egl.hpp"
#include "gl/guards.hpp"
#include "gl/last_work.hpp"
#include "share/export/foreign_buffer.hpp"
#include "share/export/gl_sync.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"

namespace lightwell {
namespace share {
namespace {

/// DRM's code for the format.
EGLint fourcc_of(GLenum internal_format) {
    const auto code = [](std::string_view name) {
        return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
    };
    switch (internal_format) {
        case GL_R8: return code("R8  ");
        case GL_R16: return code("R16 ");
        case GL_RG8: return code("GR88");
        case GL_RG16: return code("GR32");
        case GL_RGBA:
        case GL_RGBA8: return code("AB24");
        case GL_RGB10_A2: return code("AB30");
        case GL_RGBA16: return code("AB48");
        case GL_RGBA16F: return code("AB4H");
        default:
            throw Refused(fmt::format("EGL has no name for the format {:#06x}", internal_format),
                          "use R, RG or RGBA of 8 or 16 bits, RGB10_A2 or RGBA16F");
    }
}

std::vector<EGLint> image_attributes(int descriptor, const MemoryLayout& layout,
                                     const char* extensions) {
    if (layout.level != 0 || layout.first_level != 0 || layout.first_layer != 0 ||
        layout.depth > 1 || layout.layers > 1 ||
        std::max(layout.stride, layout.offset) > std::numeric_limits<EGLint>::max()) {
        throw Refused("EGL imports only the first level of a dma-buf with one layer",
                      "export level 0 of a 2D texture");
    }
    // clang-format off
    std::vector<EGLint> attributes{
        EGL_WIDTH, layout.width,
        EGL_HEIGHT, layout.height,
        EGL_LINUX_DRM_FOURCC_EXT, fourcc_of(layout.internal_format),
        EGL_DMA_BUF_PLANE0_FD_EXT, descriptor,
        EGL_DMA_BUF_PLANE0_OFFSET_EXT, static_cast<EGLint>(layout.offset),
        EGL_DMA_BUF_PLANE0_PITCH_EXT, static_cast<EGLint>(layout.stride)};
    if (layout.modifier != unknown_modifier &&
        epoxy_extension_in_string(extensions, "EGL_EXT_image_dma_buf_import_modifiers")) {
        attributes.insert(attributes.end(), {
            EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT, static_cast<EGLint>(layout.modifier),
            EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT, static_cast<EGLint>(layout.modifier >> 32)});
    }
    // clang-format on
    attributes.push_back(EGL_NONE);
    return attributes;
}

gl::Object import_image(gl::ContextState& context, int descriptor, const MemoryLayout& layout) {
    void* display = context.binding().display;
    const char* extensions =
        context.api() == gl::Api::egl ? gl::egl().QueryString(display, EGL_EXTENSIONS) : "";
    if (!epoxy_extension_in_string(extensions, "EGL_EXT_image_dma_buf_import") ||
        !epoxy_has_gl_extension("GL_OES_EGL_image")) {
        throw Refused("this context lacks EGL_EXT_image_dma_buf_import",
                      "use an EGL context on a hardware driver");
    }
    const auto create =
        reinterpret_cast<PFNEGLCREATEIMAGEKHRPROC>(gl::egl().GetProcAddress("eglCreateImageKHR"));
    const auto destroy =
        reinterpret_cast<PFNEGLDESTROYIMAGEKHRPROC>(gl::egl().GetProcAddress("eglDestroyImageKHR"));
    gl::Object texture(context, gl::ObjectKind::texture);
    EGLImageKHR image = create(display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, nullptr,
                               image_attributes(descriptor, layout, extensions).data());
    constexpr const char* remedy = "import it on the driver that exported it";
    if (image == EGL_NO_IMAGE_KHR) {
        throw Refused(fmt::format("EGL refuses the dma-buf (error {:#x})", gl::egl().GetError()),
                      remedy);
    }
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_TEXTURE_2D, texture.name());
    glEGLImageTargetTexture2DOES(GL_TEXTURE_2D, image);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    destroy(display, image);
    if (errors.take() != GL_NO_ERROR) {
        throw Refused("OpenGL cannot make a texture of the dma-buf", remedy);
    }
    return texture;
}

[[noreturn]] void unavailable(std::string_view action, const Refused& refused) {
    core::fail(ErrorKind::unavailable, "cannot {}: {}; {}", action, refused.what(),
               refused.remedy());
}

}  // namespace

class ObjectImport final : public gl::ContextResource {
public:
    ObjectImport(gl::ContextState& context, int descriptor, const MemoryLayout& described)
        : layout(described),
          context_(context),
          semaphores_(std::in_place, context),
          last_work_(context) {
        if (is_texture()) {
            texture_ = import_image(context, descriptor, layout);
        } else {
            buffer_.emplace(context, descriptor, layout);
            cache_.emplace(context);
        }
        last_work_.note();
    }

    [[nodiscard]] bool is_texture() const {
        return layout.kind == DescriptorKind::dma_buf && layout.width > 0;
    }

    [[nodiscard]] GLuint name() {
        const bool is_current = context_.is_current();
        const gl::Turn turn = is_current ? context_.enter() : context_.take_turn();
        if (context_.is_closed() || !semaphores_) {
            broken(Rule::object_closed, "an imported object");
        }
        if (is_current) {
            last_work_.follow();
        }
        return buffer_ ? buffer_->name() : texture_.name();
    }

    void wait(const Fence& fence) {
        gl::Turn turn = enter(context_, "an imported object");
        const GLuint object = name();
        if (fence.kind == FenceKind::opaque_semaphore) {
            semaphores_->wait(fence.descriptor.get(), buffer_ ? object : 0);
        } else if (fence.kind != FenceKind::none) {
            turn.unlock();  // The other process may take any time.
            wait_for_sync_file(fence.descriptor.get());
            turn.lock();
        }
        if (cache_) {
            cache_->forget(object, layout.offset);
        }
        last_work_.note();
    }

    void require_idle() const override {}

    void evict() noexcept override {
        semaphores_.reset();
        cache_.reset();
        buffer_.reset();
        texture_ = {};
        last_work_.forget();
    }

    const MemoryLayout layout;

private:
    gl::ContextState& context_;
    gl::Object texture_;
    std::optional<ForeignBuffer> buffer_;
    std::optional<ReadCache> cache_;
    std::optional<GlSemaphores> semaphores_;
    gl::LastWork last_work_;
};

}  // namespace share

ImportedObject ImportedObject::open(const gl::Context& context, int descriptor,
                                    const MemoryLayout& layout) try {
    gl::ContextState& current = share::current_state(context, "an import");
    check_layout(descriptor, layout);
    return ImportedObject(
        current.admit(std::make_unique<share::ObjectImport>(current, descriptor, layout)));
} catch (const share::Refused& refused) {
    share::unavailable("import the descriptor into OpenGL", refused);
}

share::ObjectImport& ImportedObject::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from import");
    }
    return *state_;
}

std::uint32_t ImportedObject::gl_target() const {
    return state().is_texture() ? GL_TEXTURE_2D : GL_ARRAY_BUFFER;
}

std::uint32_t ImportedObject::gl_name() const {
    return state().name();
}

const MemoryLayout& ImportedObject::layout() const {
    return state().layout;
}

void ImportedObject::wait(const Fence& fence) const try {
    state().wait(fence);
} catch (const share::Refused& refused) {
    share::unavailable("wait for the fence", refused);
}

}  // namespace lightwell
