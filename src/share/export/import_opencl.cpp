#include <lightwell/share/opencl.hpp>

#include <mutex>
#include <optional>

#include <lightwell/share/import.hpp>

#include "core/errors.hpp"
#include "share/export/gl_sync.hpp"
#include "share/export/layout_array.hpp"
#include "share/memory/exportable.hpp"
#include "share/opencl/external.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/semaphores.hpp"

namespace lightwell {

struct share::opencl::Import {
    Import() = default;
    ~Import() { forget_fence(); }
    Import(const Import&) = delete;
    Import& operator=(const Import&) = delete;

    /// Throws `invalid_argument` unless it is a queue of the import's context.
    [[nodiscard]] core::Queue resolve(Stream stream) const {
        if (stream.kind() != DeviceKind::opencl) {
            core::fail(ErrorKind::invalid_argument,
                       "an import into OpenCL needs a cl_command_queue as its stream");
        }
        const core::Queue queue = core::Queue::of_any(stream);
        if (context != nullptr && queue.opencl.context != context) {
            core::fail(ErrorKind::invalid_argument,
                       "the queue is of another OpenCL context than the import");
        }
        return queue;
    }

    void forget_fence() noexcept {
        if (fence != nullptr) {
            std::exchange(fence, nullptr)->finish();
        }
    }

    MemoryLayout layout;
    cl_context context = nullptr;
    /// One of the two.
    cl::Memory on_host;
    std::optional<cl::ExternalMemory> on_gpu;

    std::mutex mutex;
    /// The semaphore waited for last, until that wait is over.
    std::unique_ptr<Semaphore> fence;
};

namespace opencl {
namespace {

namespace cl = share::cl;

cl::Memory import_host_memory(int descriptor, const MemoryLayout& layout,
                              const core::Queue& queue) {
    const auto pages = std::make_shared<ImportedMemory>(ImportedMemory::open(descriptor, layout));
    std::byte* start = static_cast<std::byte*>(pages->data()) - layout.offset;
    cl::require_host_pointers(queue, start, layout.offset + layout.size);
    cl::Memory memory = cl::wrap(queue, start, layout.offset + layout.size);
    cl::tie(memory.get(), pages);
    return memory;
}

}  // namespace

ImportedBuffer ImportedBuffer::open(int descriptor, const MemoryLayout& layout, Stream stream) {
    check_layout(descriptor, layout);
    auto import = std::make_shared<share::opencl::Import>();
    const core::Queue queue = import->resolve(stream);
    import->layout = layout;
    import->context = queue.opencl.context;
    try {
        if (layout.kind == DescriptorKind::memfd) {
            import->on_host = import_host_memory(descriptor, layout, queue);
        } else {
            cl::require_external_memory(queue, layout.kind);
            if (layout.kind == DescriptorKind::opaque && layout.device_uuid &&
                layout.device_uuid != share::uuid_of(queue)) {
                throw share::Refused("the memory is on another GPU", "use a queue of that GPU");
            }
            import->on_gpu.emplace(queue, share::duplicate(descriptor), layout.kind,
                                   layout.offset + layout.size);
        }
    } catch (const share::Refused& refused) {
        core::fail(ErrorKind::unavailable, "{} cannot import a descriptor of kind {}: {}; {}",
                   to_string(queue.device), to_string(layout.kind), refused.what(),
                   refused.remedy());
    }
    return ImportedBuffer(std::move(import));
}

share::opencl::Import& ImportedBuffer::state() const {
    if (state_ == nullptr) {
        core::fail(ErrorKind::misuse, "this import was moved from");
    }
    return *state_;
}

cl_mem ImportedBuffer::buffer() const {
    const share::opencl::Import& import = state();
    return import.on_gpu ? import.on_gpu->get() : import.on_host.get();
}

const MemoryLayout& ImportedBuffer::layout() const {
    return state().layout;
}

ArrayView ImportedBuffer::array(Stream stream) const {
    (void)state().resolve(stream);
    const MutableArrayView shaped = share::array_in(layout(), nullptr, stream);
    return {buffer(), shaped.dtype, shaped.shape, shaped.strides, stream, layout().offset};
}

void ImportedBuffer::acquire(Stream stream, const Fence& fence) const {
    share::opencl::Import& import = state();
    const core::Queue queue = import.resolve(stream);
    if (fence.kind == FenceKind::opaque_semaphore) {
        const std::scoped_lock lock(import.mutex);
        import.forget_fence();
        try {
            import.fence = share::import_semaphore(queue, share::duplicate(fence.descriptor.get()));
        } catch (const share::Refused& refused) {
            core::fail(ErrorKind::unavailable, "{}; flush without a fence", refused.what());
        }
        import.fence->wait_on(queue);
    } else if (fence.kind != FenceKind::none) {
        share::wait_for_sync_file(fence.descriptor.get());
    }
    if (import.on_gpu) {
        import.on_gpu->acquire(queue);
    }
}

void ImportedBuffer::release(Stream stream) const {
    const share::opencl::Import& import = state();
    const core::Queue queue = import.resolve(stream);
    if (import.on_gpu) {
        import.on_gpu->release(queue);
    }
    queue.synchronize();
}

}  // namespace opencl
}  // namespace lightwell
