// cl_khr_gl_sharing: OpenCL addresses an object that OpenGL allocated.

#include <lightwell/share/opencl.hpp>

#include <algorithm>
#include <array>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/opencl/images.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"
#include "share/route/settings.hpp"

namespace lightwell {
namespace share::cl {
namespace {

constexpr const char* make_sharing_context =
    "make the OpenCL context with opencl::context_properties";

/// A context takes the properties of sharing even where its functions would end the process.
/// NVIDIA's data-centre GPUs share under GLX, but list only the extension that builds on it.
bool offers_sharing(cl_device_id device, gl::Api api) {
    return has_extension(device, "cl_khr_gl_sharing") ||
           (api == gl::Api::glx && has_extension(device, "cl_khr_gl_event"));
}

/// 0 unless the context was made to share with OpenGL.
cl_context_properties gl_context_of(cl_context context) {
    std::size_t bytes = 0;
    driver().clGetContextInfo(context, CL_CONTEXT_PROPERTIES, 0, nullptr, &bytes);
    std::vector<cl_context_properties> list(bytes / sizeof(cl_context_properties));
    if (list.size() > 1) {  // Some drivers crash when asked for an empty list.
        driver().clGetContextInfo(context, CL_CONTEXT_PROPERTIES, bytes, list.data(), nullptr);
    }
    for (std::size_t at = 0; at + 1 < list.size(); at += 2) {
        if (list[at] == CL_GL_CONTEXT_KHR) {
            return list[at + 1];
        }
    }
    return 0;
}

void require_sharing(const gl::ContextState& context, const core::Queue& queue) {
    require_enabled(Capability::registration);
    if (!offers_sharing(queue.opencl.device, context.api())) {
        throw Refused("the OpenCL device lacks cl_khr_gl_sharing",
                      "let Lightwell create the object, so that another route can serve it");
    }
    // In an unrelated context, the object's name would stand for another object.
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!context.includes(reinterpret_cast<void*>(gl_context_of(queue.opencl.context)))) {
        throw Refused("the OpenCL context was not made to share with this OpenGL context",
                      make_sharing_context);
    }
}

/// The extension leaves all ordering to the host, unless a driver promises more.
class Registered final : public Attachment, public Gate {
public:
    Registered(const gl::ContextState& context, Memory memory, bool is_image)
        : context_(context),
          memory_(std::move(memory)),
          is_image_(is_image),
          fence_(make_fence_gate(context)) {}

    ~Registered() override {
        if (!context_.is_current()) {
            memory_.leak();  // The driver may need OpenGL to let go; it then goes with the process.
        } else if (last_queue_.get() != nullptr && !core::opencl::is_gone()) {
            core::count_host_wait();
            driver().clFinish(last_queue_.get());
        }
    }

    Gate* gate() override { return this; }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return is_image_ ? Location{.image = memory_.get()} : Location{.buffer = memory_.get()};
    }

private:
    [[nodiscard]] std::array<Gate*, 1> fence() const { return {fence_.get()}; }

    void signal_from_gl(Group /*group*/) override { offer(fence()); }

    void wait_on_queue(Group group, const core::Queue& queue, bool /*from_gl*/) override {
        acquire(fence(), queue);
        try {
            hand_over(group, queue, driver().clEnqueueAcquireGLObjects);
        } catch (...) {
            release(fence(), queue);  // So that the next mapping waits for OpenGL afresh.
            resume(fence());
            throw;
        }
    }

    void signal_from_queue(Group group, const core::Queue& queue) override {
        hand_over(group, queue, driver().clEnqueueReleaseGLObjects);
        release(fence(), queue);
    }

    void wait_in_gl(Group /*group*/) override { resume(fence()); }

    static void hand_over(Group group, const core::Queue& queue,
                          decltype(&clEnqueueAcquireGLObjects) call) {
        std::array<cl_mem, max_batch_size> objects;
        std::ranges::transform(group, objects.begin(), [&](Gate* gate) {
            auto& each = static_cast<Registered&>(*gate);
            each.last_queue_.hold(queue);
            return each.memory_.get();
        });
        keep_order(queue.opencl);
        check(call(queue.opencl.handle, static_cast<cl_uint>(group.size()), objects.data(), 0,
                   nullptr, nullptr),
              "hand an OpenGL object over");
        keep_order(queue.opencl);
    }

    const gl::ContextState& context_;
    Memory memory_;
    bool is_image_;
    std::unique_ptr<Gate> fence_;
    core::opencl::QueueReference last_queue_;
};

/// OpenGL must have finished making an object before OpenCL takes it.
void finish_gl() {
    core::count_host_wait();
    glFinish();
}

bool is_laid_out_as(cl_mem memory, const ImageStorage& image) {
    const auto found = ask<cl_image_format>(driver().clGetImageInfo, memory, CL_IMAGE_FORMAT);
    const cl_image_format wanted = image_format(image.format());
    const auto extent = [&](cl_image_info name) {
        return std::max(static_cast<int>(ask<std::size_t>(driver().clGetImageInfo, memory, name)),
                        1);
    };
    return found.image_channel_order == wanted.image_channel_order &&
           found.image_channel_data_type == wanted.image_channel_data_type &&
           extent(CL_IMAGE_WIDTH) == image.spec().width &&
           extent(CL_IMAGE_HEIGHT) == image.spec().height &&
           extent(CL_IMAGE_DEPTH) == image.spec().depth;
}

}  // namespace

AttachmentPtr attach_registered(const BufferStorage& storage, const core::Queue& queue) {
    require_sharing(storage.context(), queue);
    finish_gl();
    cl_int status = CL_SUCCESS;
    Memory memory(driver().clCreateFromGLBuffer(queue.opencl.context, CL_MEM_READ_WRITE,
                                                storage.name(), &status));
    check_or_refuse(status, "share the buffer", "run OpenCL and OpenGL on one GPU");
    return std::make_unique<Registered>(storage.context(), std::move(memory), false);
}

AttachmentPtr attach_registered(const ImageStorage& image, const core::Queue& queue) {
    require_sharing(image.context(), queue);
    require_enabled(Capability::image_registration);
    if (!image.format().registers || image.format().is_legacy()) {
        throw Refused(fmt::format("OpenCL cannot address the format {}", image.format().name),
                      "use an R, RG or RGBA format");
    }
    if (image.spec().levels > 1 || image.is(TextureKind::cube) || image.is(TextureKind::array_2d)) {
        throw Refused("an OpenCL image stands for one level and layer",
                      "use a texture that has no others");
    }
    finish_gl();
    cl_int status = CL_SUCCESS;
    cl_context context = queue.opencl.context;
    Memory memory(
        image.is(TextureKind::renderbuffer)
            ? driver().clCreateFromGLRenderbuffer(context, CL_MEM_READ_WRITE, image.name(), &status)
            : driver().clCreateFromGLTexture(context, CL_MEM_READ_WRITE, image.target(), 0,
                                             image.name(), &status));
    check_or_refuse(status, "share the image", "use a complete texture of an RGBA format");
    if (!is_laid_out_as(memory.get(), image)) {
        throw Refused("OpenCL sees the image in another format or size", "use an RGBA format");
    }
    return with_both_views(std::make_unique<Registered>(image.context(), std::move(memory), true),
                           image);
}

}  // namespace share::cl

std::vector<std::intptr_t> opencl::context_properties(const gl::Context& context,
                                                      cl_device_id device) {
    const gl::ContextState& state = share::current_state(context, "context_properties");
    auto* platform = core::opencl::ask<cl_platform_id>(core::opencl::driver().clGetDeviceInfo,
                                                       device, CL_DEVICE_PLATFORM);
    if (platform == nullptr) {
        core::fail(ErrorKind::invalid_argument, "OpenCL does not know the device");
    }
    const auto number = [](const void* handle) { return reinterpret_cast<std::intptr_t>(handle); };
    std::vector<std::intptr_t> plain{CL_CONTEXT_PLATFORM, number(platform), 0};
    if (!share::cl::offers_sharing(device, state.api())) {
        return plain;
    }
    const gl::Binding binding = state.binding();
    const std::vector<std::intptr_t> sharing{
        CL_CONTEXT_PLATFORM,
        number(platform),
        CL_GL_CONTEXT_KHR,
        number(binding.context),
        state.api() == gl::Api::egl ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR,
        number(binding.display),
        0};
    // Only a context proves it: OpenGL may be on another GPU, or of an API that the driver refuses.
    const core::opencl::Context trial(core::opencl::driver().clCreateContext(
        sharing.data(), 1, &device, nullptr, nullptr, nullptr));
    return trial ? sharing : plain;
}

}  // namespace lightwell
