// Descriptors into the host and into CUDA.

#include <linux/dma-buf.h>
#include <sys/ioctl.h>

#include <mutex>
#include <vector>

#include <lightwell/share/import.hpp>

#include "core/counting.hpp"
#include "share/cuda/foreign_memory.hpp"
#include "share/export/gl_sync.hpp"
#include "share/export/layout.hpp"
#include "share/export/layout_array.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/system.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"

namespace lightwell {
namespace share {
namespace {

std::shared_ptr<std::byte> map_in_host(int descriptor, const MemoryLayout& layout) {
    if (layout.kind == DescriptorKind::opaque) {
        throw Refused("the CPU cannot address an opaque descriptor's memory",
                      "import it into CUDA");
    }
    if (layout.width > 0 && layout.modifier != linear_modifier) {
        throw Refused("the image's texels are in the driver's own order", "import it into OpenGL");
    }
    const auto pages = std::make_shared<Pages>(layout.allocation_size);
    if (!pages->show(descriptor, layout.allocation_size)) {
        throw Refused(
            "the descriptor cannot be mapped for reading and writing: " + core::system_reason(),
            "export another kind, or import it on its own device");
    }
    return {pages, pages->data()};
}

std::shared_ptr<std::byte> map_for(const core::Queue& queue, int descriptor,
                                   const MemoryLayout& layout) {
    if (!queue.is_cuda()) {
        return map_in_host(descriptor, layout);
    }
    if (layout.kind == DescriptorKind::dma_buf) {
        throw Refused("CUDA takes no dma-buf on desktop and server GPUs",
                      "export an opaque descriptor");
    }
    return map_in_cuda(queue, descriptor, layout);
}

}  // namespace

class MemoryImport {
public:
    MemoryImport(const core::Queue& where, int descriptor, const MemoryLayout& described)
        : queue(where), layout(described), memory(map_for(queue, descriptor, layout)) {
        if (layout.kind == DescriptorKind::dma_buf) {
            dma_buf_ = duplicate(descriptor);
            tell_driver(DMA_BUF_SYNC_START);
        }
    }

    ~MemoryImport() {
        tell_driver(DMA_BUF_SYNC_END);
        drop_semaphores();
    }

    MemoryImport(const MemoryImport&) = delete;
    MemoryImport& operator=(const MemoryImport&) = delete;

    void wait(const Fence& fence, Stream stream) {
        if (fence.kind == FenceKind::opaque_semaphore) {
            wait_for_semaphore(fence.descriptor.get(), stream);
        } else if (fence.kind != FenceKind::none) {
            wait_for_sync_file(fence.descriptor.get());
        }
        tell_driver(DMA_BUF_SYNC_END);
        tell_driver(DMA_BUF_SYNC_START);
    }

    const core::Queue queue;
    const MemoryLayout layout;
    const std::shared_ptr<std::byte> memory;

private:
    /// Destroying a semaphore waits for the whole GPU, so they go this many at a time.
    static constexpr std::size_t most_semaphores = 32;

    /// Brackets the CPU's use of a dma-buf, so that its driver keeps the caches right.
    void tell_driver(std::uint64_t edge) const {
        if (dma_buf_) {
            dma_buf_sync sync{edge | DMA_BUF_SYNC_RW};
            while (ioctl(dma_buf_.get(), DMA_BUF_IOCTL_SYNC, &sync) != 0 && errno == EINTR) {
            }
        }
    }

    void wait_for_semaphore(int descriptor, Stream stream) {
        const Device device = queue.is_cuda() ? queue.device : device_holding(layout);
        if (stream.kind() == DeviceKind::cpu) {
            const core::OwnedQueue own(queue.is_cuda() ? queue : core::Queue::on(device));
            queue_wait(own.get(), descriptor);
            own.get().synchronize();
        } else {
            queue_wait(core::Queue::of(stream, device), descriptor);
        }
    }

    void queue_wait(const core::Queue& waiter, int descriptor) {
        const std::scoped_lock lock(mutex_);
        if (semaphores_.size() == most_semaphores) {
            drop_semaphores();
        }
        semaphores_.push_back(wait_in_cuda(waiter, descriptor));
    }

    void drop_semaphores() {
        if (!semaphores_.empty()) {
            core::count_host_wait();
            semaphores_.clear();
        }
    }

    FileDescriptor dma_buf_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<void>> semaphores_;
};

}  // namespace share

ImportedMemory ImportedMemory::open(int descriptor, const MemoryLayout& layout, Stream stream) try {
    // CUDA checks the size of opaque memory as it maps it, and no other target here takes that.
    share::check_bounds(descriptor, layout);
    if (stream.kind() == DeviceKind::opencl) {
        core::fail(ErrorKind::invalid_argument,
                   "OpenCL's memory has no address; import into it with opencl::ImportedBuffer");
    }
    const core::Queue queue = stream.kind() == DeviceKind::cuda
                                  ? core::Queue::of(stream, share::device_holding(layout))
                                  : core::Queue{};
    return ImportedMemory(std::make_shared<share::MemoryImport>(queue, descriptor, layout));
} catch (const share::Refused& refused) {
    core::fail(ErrorKind::unavailable, "cannot import the descriptor into {}: {}; {}",
               stream.kind() == DeviceKind::cuda ? "CUDA" : "the host", refused.what(),
               refused.remedy());
}

share::MemoryImport& ImportedMemory::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from import");
    }
    return *state_;
}

void* ImportedMemory::data() const {
    return state().memory.get() + layout().offset;
}

const MemoryLayout& ImportedMemory::layout() const {
    return state().layout;
}

Device ImportedMemory::device() const {
    return state().queue.device;
}

MutableArrayView ImportedMemory::array() const {
    return share::array_in(layout(), data(), state().queue.stream());
}

MutableArrayView ImportedMemory::array(DType dtype, const Dims& shape, std::int64_t offset) const {
    return share::part_of(array(), layout().size, dtype, shape, offset);
}

void ImportedMemory::wait(const Fence& fence, Stream stream) const {
    state().wait(fence, stream);
}

}  // namespace lightwell
