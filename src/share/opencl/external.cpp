// Memory and semaphores that come as file descriptors.

#include "share/opencl/external.hpp"

#include <fcntl.h>

#include <array>
#include <mutex>
#include <optional>
#include <set>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/event.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/semaphores.hpp"

namespace lightwell::share {
namespace cl {
namespace {

constexpr const char* remedy = "update the GPU's OpenCL driver";

void require_extension(const core::Queue& queue, const char* name, const char* what_to_do) {
    if (!has_extension(queue.opencl.device, name)) {
        throw Refused(fmt::format("the OpenCL device lacks {}", name), what_to_do);
    }
}

template <class Function>
Function find(const core::Queue& queue, const char* name) {
    void* address = driver().clGetExtensionFunctionAddressForPlatform(
        ask<cl_platform_id>(driver().clGetDeviceInfo, queue.opencl.device, CL_DEVICE_PLATFORM),
        name);
    if (address == nullptr) {
        throw Refused(fmt::format("the OpenCL driver lacks {}", name), remedy);
    }
    return reinterpret_cast<Function>(address);
}

#define LIGHTWELL_EXTENSION(name) find<decltype(&(name))>(queue, #name)

/// A list of properties ends in that of the devices that will use the object, whose name has
/// changed between headers. With one device in the context, the list is left out.
cl_properties device_list(const core::Queue& queue, cl_properties name) {
    const auto devices =
        ask<cl_uint>(driver().clGetContextInfo, queue.opencl.context, CL_CONTEXT_NUM_DEVICES);
    return devices > 1 ? name : 0;
}
constexpr cl_properties memory_devices = 0x2051;
constexpr cl_properties semaphore_devices = 0x2053;

/// NVIDIA's driver closes a memory's descriptor along with its buffer, unless a semaphore was ever
/// imported under the same number. So memory keeps clear of those numbers.
class SemaphoreNumbers {
public:
    static SemaphoreNumbers& all() {
        static auto* const numbers = new SemaphoreNumbers;
        return *numbers;
    }

    void add(const FileDescriptor& semaphore) {
        const std::scoped_lock lock(mutex_);
        used_.insert(semaphore.get());
    }

    /// The same file, under another number if need be and one is free.
    [[nodiscard]] FileDescriptor avoid(FileDescriptor memory) {
        const std::scoped_lock lock(mutex_);
        while (used_.contains(memory.get())) {
            const int higher = fcntl(memory.get(), F_DUPFD_CLOEXEC, memory.get() + 1);
            if (higher < 0) {
                break;
            }
            memory = FileDescriptor(higher);
        }
        return memory;
    }

private:
    std::mutex mutex_;
    std::set<int> used_;
};

class OpenClSemaphore final : public Semaphore {
public:
    OpenClSemaphore(const core::Queue& queue, FileDescriptor descriptor)
        : wait_(LIGHTWELL_EXTENSION(clEnqueueWaitSemaphoresKHR)),
          signal_(LIGHTWELL_EXTENSION(clEnqueueSignalSemaphoresKHR)),
          release_(LIGHTWELL_EXTENSION(clReleaseSemaphoreKHR)) {
        SemaphoreNumbers::all().add(descriptor);
        const std::array<cl_properties, 8> properties{
            CL_SEMAPHORE_TYPE_KHR,
            CL_SEMAPHORE_TYPE_BINARY_KHR,
            CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
            static_cast<cl_properties>(descriptor.get()),
            device_list(queue, semaphore_devices),
            reinterpret_cast<cl_properties>(queue.opencl.device)};
        cl_int status = CL_SUCCESS;
        handle_ = LIGHTWELL_EXTENSION(clCreateSemaphoreWithPropertiesKHR)(
            queue.opencl.context, properties.data(), &status);
        check_or_refuse(status, "import a semaphore", remedy);
        descriptor.release();
    }

    ~OpenClSemaphore() override {
        if (!core::opencl::is_gone()) {
            release_(handle_);
        }
    }

    void wait_on(const core::Queue& queue) override {
        core::order_queues(waited_on_.value_or(queue), queue);
        last_queue_.hold(queue);
        waited_on_ = queue;
        check(wait_(queue.opencl.handle, 1, &handle_, nullptr, 0, nullptr, nullptr),
              "wait for a semaphore");
        keep_order(queue.opencl);
    }

    void signal_from(const core::Queue& queue) override {
        last_queue_.hold(queue);
        keep_order(queue.opencl);
        check(signal_(queue.opencl.handle, 1, &handle_, nullptr, 0, nullptr, nullptr),
              "signal a semaphore");
        check(driver().clFlush(queue.opencl.handle), "start its work");
    }

    void finish() noexcept override {
        if (last_queue_.get() != nullptr && !core::opencl::is_gone()) {
            core::count_host_wait();
            driver().clFinish(last_queue_.get());
        }
    }

private:
    decltype(&clEnqueueWaitSemaphoresKHR) wait_;
    decltype(&clEnqueueSignalSemaphoresKHR) signal_;
    decltype(&clReleaseSemaphoreKHR) release_;
    cl_semaphore_khr handle_ = nullptr;
    core::opencl::QueueReference last_queue_;
    /// That same queue, as one side only waits or only signals.
    std::optional<core::Queue> waited_on_;
};

}  // namespace

void require_external_memory(const core::Queue& queue, DescriptorKind kind) {
    if (kind == DescriptorKind::dma_buf) {
        require_extension(queue, "cl_khr_external_memory_dma_buf",
                          "on NVIDIA's driver, export an opaque descriptor");
    } else {
        require_extension(queue, "cl_khr_external_memory_opaque_fd",
                          "update its driver, or make the context with opencl::context_properties");
    }
    if (driver().clCreateBufferWithProperties == nullptr) {
        throw Refused("the OpenCL loader is older than 3.0", "update ocl-icd-libopencl1");
    }
}

ExternalMemory::ExternalMemory(const core::Queue& queue, FileDescriptor descriptor,
                               DescriptorKind kind, std::int64_t bytes) {
    require_external_memory(queue, kind);
    acquire_ = LIGHTWELL_EXTENSION(clEnqueueAcquireExternalMemObjectsKHR);
    release_ = LIGHTWELL_EXTENSION(clEnqueueReleaseExternalMemObjectsKHR);
    descriptor = SemaphoreNumbers::all().avoid(std::move(descriptor));
    const std::array<cl_properties, 6> properties{
        kind == DescriptorKind::dma_buf ? cl_properties{CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR}
                                        : cl_properties{CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR},
        static_cast<cl_properties>(descriptor.get()), device_list(queue, memory_devices),
        reinterpret_cast<cl_properties>(queue.opencl.device)};
    cl_int status = CL_SUCCESS;
    memory_ = Memory(driver().clCreateBufferWithProperties(
        queue.opencl.context, properties.data(), CL_MEM_READ_WRITE, bytes, nullptr, &status));
    check_or_refuse(status, "import memory", remedy);
    descriptor.release();
}

#undef LIGHTWELL_EXTENSION

void ExternalMemory::hand_over(const core::Queue& queue, HandOver call) const {
    cl_mem memory = get();
    keep_order(queue.opencl);
    check(call(queue.opencl.handle, 1, &memory, 0, nullptr, nullptr), "hand imported memory over");
    keep_order(queue.opencl);
}

}  // namespace cl

std::unique_ptr<Semaphore> import_opencl_semaphore(const core::Queue& queue,
                                                   FileDescriptor descriptor) {
    cl::require_extension(queue, "cl_khr_external_semaphore_opaque_fd", cl::remedy);
    return std::make_unique<cl::OpenClSemaphore>(queue, std::move(descriptor));
}

}  // namespace lightwell::share
