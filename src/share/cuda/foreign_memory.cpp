#include "share/cuda/foreign_memory.hpp"

#include "core/event.hpp"
#include "share/cuda/external_memory.hpp"
#include "share/cuda/late_release.hpp"
#include "share/cuda/pages.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/system.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {
namespace {

/// A memfd's pages, which the GPU addresses across the bus.
class RegisteredPages {
public:
    RegisteredPages(const core::Queue& queue, int descriptor, std::int64_t bytes)
        : context_(queue.context), pages_(bytes) {
        if (!pages_.show(descriptor, bytes)) {
            fail_system("map the descriptor");
        }
        const core::cuda::ContextScope scope(context_);
        check_or_refuse(
            interop().cuMemHostRegister(pages_.data(), bytes, CU_MEMHOSTREGISTER_DEVICEMAP),
            "pin the descriptor's memory", "import it into the host, and copy it");
    }

    ~RegisteredPages() {
        if (!gl::drivers_are_gone()) {
            if (!is_idle_) {
                core::cuda::clean_up(context_, "finish with a memfd", finish_cuda_work);
            }
            core::cuda::clean_up(context_, "unpin a memfd",
                                 [&] { return interop().cuMemHostUnregister(pages_.data()); });
        }
    }

    RegisteredPages(const RegisteredPages&) = delete;
    RegisteredPages& operator=(const RegisteredPages&) = delete;

    [[nodiscard]] std::byte* data() const {
        const core::cuda::ContextScope scope(context_);
        CUdeviceptr address = 0;
        core::cuda::check(interop().cuMemHostGetDevicePointer(&address, pages_.data(), 0),
                          "address a memfd");
        return reinterpret_cast<std::byte*>(address);
    }

    void declare_idle() { is_idle_ = true; }

private:
    core::CudaContext context_;
    Pages pages_;
    bool is_idle_ = false;
};

/// The same pages, whose last owner lets go of them by `release_when_quiet`.
template <class Owned>
std::shared_ptr<Owned> released_late(const core::CudaContext& context,
                                     const std::shared_ptr<Owned>& pages) {
    return {pages.get(), [context, kept = pages](Owned*) mutable {
                release_when_quiet(context, [context, last = std::move(kept)]() mutable {
                    finish_beside_captures(context);
                    last->declare_idle();
                    last.reset();
                });
            }};
}

template <class Owner>
std::shared_ptr<std::byte> first_byte(const core::Queue& queue, int descriptor, std::int64_t size) {
    const auto owner =
        released_late(queue.context, std::make_shared<Owner>(queue, descriptor, size));
    return {owner, owner->data()};
}

/// Whether it has just that size, in the whole units that `CudaPages` maps. It needs no context.
/// Throws `invalid_argument` unless it is memory of a GPU that CUDA sees.
bool is_whole_pages(int descriptor, std::int64_t allocation_size) {
    const Interop& cuda = interop();
    CUmemGenericAllocationHandle handle = 0;
    const CUresult imported = cuda.cuMemImportFromShareableHandle(
        &handle, reinterpret_cast<void*>(std::intptr_t{descriptor}),
        CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    if (imported != CUDA_SUCCESS) {
        core::fail(
            ErrorKind::invalid_argument,
            "descriptor {} is not memory that CUDA or Vulkan exported on a GPU of this process: {}",
            descriptor, core::cuda::describe(imported));
    }
    // No call tells an allocation's size, but only its own size can be mapped.
    CUdeviceptr address = 0;
    bool fits = false;
    if (cuda.cuMemAddressReserve(&address, allocation_size, 0, 0, 0) == CUDA_SUCCESS) {
        fits = cuda.cuMemMap(address, allocation_size, 0, handle, 0) == CUDA_SUCCESS;
        if (fits) {
            cuda.cuMemUnmap(address, allocation_size);
        }
        cuda.cuMemAddressFree(address, allocation_size);
    }
    cuda.cuMemRelease(handle);
    return fits;
}

[[noreturn]] void does_not_fit(int descriptor, const Refused& refused) {
    core::fail(ErrorKind::invalid_argument,
               "the layout does not fit descriptor {}, or that is another GPU's: {}; {}",
               descriptor, refused.what(), refused.remedy());
}

std::shared_ptr<std::byte> map_opaque(const core::Queue& queue, int descriptor,
                                      const MemoryLayout& layout) {
    const auto holder =
        layout.device_uuid ? gl::cuda_device_with(*layout.device_uuid) : queue.device;
    if (!holder) {
        throw Refused("the memory is on a GPU that CUDA does not see",
                      "export it on one that it does, and check CUDA_VISIBLE_DEVICES");
    }
    // CUDA's own memory is whole pages, and is specified only as those. Mapped so, it also serves
    // every context of the GPU, and a peer GPU.
    const bool is_here = *holder == queue.device;
    if (is_whole_pages(descriptor, layout.allocation_size) && !(is_here && layout.dedicated)) {
        try {
            return first_byte<CudaPages>(queue, descriptor, layout.allocation_size);
        } catch (const Refused&) {
            if (!is_here) {
                throw;
            }
        }
    }
    if (!is_here) {
        throw Refused(fmt::format("the memory is on {}, and the stream on {}", to_string(*holder),
                                  to_string(queue.device)),
                      "make the memory's GPU current, or give a stream of it");
    }
    try {
        return map_external_memory(queue, descriptor, layout);
    } catch (const Refused& refused) {
        does_not_fit(descriptor, refused);
    }
}

/// A ruined context runs nothing more, and the next call in it tells of that.
void finish_quietly(const core::Event& event) {
    try {
        if (!event.is_done()) {
            event.order_before(core::Queue{});
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    }
}

}  // namespace

std::shared_ptr<std::byte> map_in_cuda(const core::Queue& queue, int descriptor,
                                       const MemoryLayout& layout) {
    return layout.kind == DescriptorKind::opaque
               ? map_opaque(queue, descriptor, layout)
               : first_byte<RegisteredPages>(queue, descriptor, layout.allocation_size);
}

std::shared_ptr<Exportable> allocate_for_vulkan(const core::Queue& queue, std::int64_t bytes) {
    return released_late(queue.context, allocate_cuda_pages(queue, bytes));
}

std::shared_ptr<void> wait_in_cuda(const core::Queue& queue, int descriptor) {
    const core::cuda::ContextScope scope(queue.context);
    FileDescriptor copy = duplicate(descriptor);
    CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description{};  // NOLINT(*-invalid-enum-default-*)
    description.type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD;
    description.handle.fd = copy.get();
    CUexternalSemaphore semaphore = nullptr;
    core::cuda::check(interop().cuImportExternalSemaphore(&semaphore, &description),
                      "import the fence");
    copy.release();
    const auto passed = std::make_shared<core::Event>();
    const auto release = [context = queue.context, semaphore, passed] {
        core::cuda::clean_up(context, "destroy a semaphore", [&] {
            finish_quietly(*passed);
            return interop().cuDestroyExternalSemaphore(semaphore);
        });
    };
    std::shared_ptr<void> owner(semaphore, [context = queue.context, release](void*) {
        release_when_quiet(context, release);
    });
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS none{};
    core::cuda::check(interop().cuWaitExternalSemaphoresAsync(&semaphore, &none, 1, queue.handle),
                      "wait for the fence");
    passed->record(queue);
    return owner;
}

void check_opaque_size(int descriptor, const MemoryLayout& layout) try {
    if (cuda_status().device_count > 0 && !is_whole_pages(descriptor, layout.allocation_size)) {
        const core::Queue queue = core::Queue::on(device_holding(layout));
        (void)map_external_memory(queue, descriptor, layout);
    }
} catch (const Refused& refused) {
    does_not_fit(descriptor, refused);
}

}  // namespace lightwell::share
