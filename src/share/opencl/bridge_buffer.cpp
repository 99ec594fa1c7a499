#include "share/opencl/bridge_buffer.hpp"

#include <optional>

#include "core/counting.hpp"
#include "core/memory.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/vulkan.hpp"
#include "share/opencl/external.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/semaphores.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share::cl {
namespace {

class OnHost final : public BridgeBuffer {
public:
    explicit OnHost(std::int64_t bytes) : memory_(core::Queue{}, bytes) {}

    [[nodiscard]] std::byte* data() const override { return memory_.data(); }
    [[nodiscard]] Stream stream() const override { return Stream::cpu(); }

    void fill(const core::Queue& queue, cl_mem from, std::int64_t offset,
              std::int64_t bytes) override {
        Memory readable;
        if ((ask<cl_mem_flags>(driver().clGetMemObjectInfo, from, CL_MEM_FLAGS) &
             (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0) {
            readable = allocate(queue, bytes);
            copy(queue, readable.get(), 0, from, offset, bytes);
            core::count_copied_bytes(bytes);
            from = readable.get();
            offset = 0;
        }
        core::count_host_wait();
        read(queue, data(), from, bytes, offset);
        core::count_host_bytes(bytes);
    }

private:
    core::Memory memory_;
};

/// Puts one queue's later work after another's, on the GPU.
class Relay {
public:
    Relay(const gl::Uuid& gpu, const core::Queue& earlier, const core::Queue& later) {
        auto [first, second] = export_new_semaphore(gpu);
        signalled_ = import_semaphore(earlier, std::move(first));
        awaited_ = import_semaphore(later, std::move(second));
    }
    ~Relay() { awaited_->finish(); }
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;

    void pass(const core::Queue& earlier, const core::Queue& later) {
        signalled_->signal_from(earlier);
        awaited_->wait_on(later);
    }

private:
    std::unique_ptr<Semaphore> signalled_;
    std::unique_ptr<Semaphore> awaited_;
};

class InCuda final : public BridgeBuffer {
public:
    InCuda(const core::Queue& queue, Device device, std::int64_t bytes)
        : cuda_(core::Queue::on(device)),
          pages_(allocate_cuda_pages(cuda_, bytes)),
          memory_(queue, pages_->descriptor(DescriptorKind::opaque), DescriptorKind::opaque,
                  bytes) {}

    /// Throws `Refused`, and then leaves the ordering to the host.
    void use_semaphores(const gl::Uuid& gpu, const core::Queue& queue) {
        require_enabled(Capability::semaphores);
        to_opencl_.emplace(gpu, cuda_, queue);
        to_cuda_.emplace(gpu, queue, cuda_);
    }

    [[nodiscard]] std::byte* data() const override { return pages_->data(); }
    [[nodiscard]] Stream stream() const override { return cuda_.stream(); }

    void fill(const core::Queue& queue, cl_mem from, std::int64_t offset,
              std::int64_t bytes) override {
        order(to_opencl_, cuda_, queue);
        memory_.acquire(queue);
        copy(queue, memory_.get(), 0, from, offset, bytes);
        memory_.release(queue);
        order(to_cuda_, queue, cuda_);
        core::count_copied_bytes(bytes);
    }

private:
    static void order(std::optional<Relay>& relay, const core::Queue& earlier,
                      const core::Queue& later) {
        relay ? relay->pass(earlier, later) : earlier.synchronize();
    }

    core::Queue cuda_;
    std::shared_ptr<Exportable> pages_;
    ExternalMemory memory_;
    std::optional<Relay> to_opencl_;
    std::optional<Relay> to_cuda_;
};

}  // namespace

std::unique_ptr<BridgeBuffer> bridge_buffer_on_host(std::int64_t bytes) {
    return std::make_unique<OnHost>(bytes);
}

std::unique_ptr<BridgeBuffer> bridge_buffer_in_cuda(const core::Queue& queue, std::int64_t bytes,
                                                    std::string& how) {
    require_enabled(Capability::import);
    const std::optional<gl::Uuid> gpu = uuid_of(queue);
    const std::optional<Device> device = gpu ? gl::cuda_device_with(*gpu) : std::nullopt;
    if (!gpu || !device) {
        throw Refused(
            "the OpenCL device is none of CUDA's, and Lightwell draws with CUDA or the CPU",
            "on an NVIDIA GPU, run lightwell doctor to see why CUDA is missing");
    }
    require_external_memory(queue, DescriptorKind::opaque);
    auto buffer = std::make_unique<InCuda>(queue, *device, bytes);
    how = "the array is copied within the GPU to CUDA's memory, ordered by ";
    try {
        buffer->use_semaphores(*gpu, queue);
        how += "semaphores";
    } catch (const Refused& refused) {
        how += std::string("waits on the host, because ") + refused.what();
    }
    return buffer;
}

}  // namespace lightwell::share::cl
