#include "share/doctor/side.hpp"

#include <lightwell/share/opencl.hpp>

#include "core/memory.hpp"
#include "share/opencl/memory.hpp"

namespace lightwell::share {
namespace {

core::opencl::Context make_context(const gl::Context& context, cl_device_id device) {
    cl_int status = CL_SUCCESS;
    core::opencl::Context made(
        cl::driver().clCreateContext(lightwell::opencl::context_properties(context, device).data(),
                                     1, &device, nullptr, nullptr, &status));
    cl::check(status, "make a context");
    return made;
}

class OpenClSide final : public ComputeSide {
public:
    OpenClSide(const gl::Context& context, Device device, std::int64_t bytes)
        : context_(make_context(context, core::opencl::device_at(device.index))),
          queue_({.device = device,
                  .opencl = {context_.get(), core::opencl::device_at(device.index)}}),
          memory_(cl::allocate(queue(), bytes)) {}

    [[nodiscard]] const core::Queue& queue() const override { return queue_.get(); }

    void upload(const Bytes& bytes) override {
        cl::write(queue(), memory_.get(), bytes.data(), std::ssize(bytes));
    }
    void download(Bytes& bytes) override {
        cl::read(queue(), bytes.data(), memory_.get(), std::ssize(bytes));
    }

    void send(const MappedBuffer& to, std::int64_t from_offset) override {
        cl::copy(queue(), to.opencl_buffer(), 0, memory_.get(), from_offset, to.size());
    }
    void receive(const MappedBuffer& from) override {
        cl::copy(queue(), memory_.get(), 0, from.opencl_buffer(), 0, from.size());
    }

    void send(const Texture& to) override {
        ImageMapping mapping = to.map(queue().stream(), Access::overwrite);
        const lightwell::opencl::ArrayView pixels = mapping.opencl_pixels();
        cl::copy(queue(), pixels.buffer, pixels.offset, memory_.get(), 0,
                 pixels.shape[0] * pixels.strides[0]);
        mapping.unmap();
    }
    void receive(const Texture& from) override {
        ImageMapping mapping = from.map(queue().stream(), Access::read);
        const lightwell::opencl::ArrayView pixels = mapping.opencl_pixels();
        cl::copy(queue(), memory_.get(), 0, pixels.buffer, pixels.offset,
                 pixels.shape[0] * pixels.strides[0]);
        mapping.unmap();
    }

    RouteReport download_by_bridge(Bytes& bytes) override {
        const lightwell::opencl::Bridge bridge;
        const lightwell::opencl::Fetched fetched =
            bridge.fetch({memory_.get(), DType::uint8, {std::ssize(bytes)}, {}, queue().stream()});
        core::download(core::Queue::of(fetched.view), bytes.data(), fetched.view.data,
                       std::ssize(bytes));
        return bridge.route_report();
    }

private:
    core::opencl::Context context_;
    core::OwnedQueue queue_;
    cl::Memory memory_;
};

}  // namespace

std::unique_ptr<ComputeSide> make_opencl_side(const gl::Context& context, Device device,
                                              std::int64_t bytes) {
    return std::make_unique<OpenClSide>(context, device, bytes);
}

}  // namespace lightwell::share
