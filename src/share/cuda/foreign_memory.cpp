#include "share/cuda/foreign_memory.hpp"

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
            core::cuda::clean_up(context_, "finish with a memfd", finish_cuda_work);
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

private:
    core::CudaContext context_;
    Pages pages_;
};

template <class Owner>
std::shared_ptr<std::byte> first_byte(const core::Queue& queue, int descriptor, std::int64_t size) {
    const auto owner = std::make_shared<Owner>(queue, descriptor, size);
    return {owner, owner->data()};
}

}  // namespace

std::shared_ptr<std::byte> map_in_cuda(const core::Queue& queue, int descriptor,
                                       const MemoryLayout& layout) {
    return layout.kind == DescriptorKind::opaque
               ? first_byte<CudaPages>(queue, descriptor, layout.allocation_size)
               : first_byte<RegisteredPages>(queue, descriptor, layout.allocation_size);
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
    std::shared_ptr<void> owner(semaphore, [context = queue.context](CUexternalSemaphore gone) {
        if (!gl::drivers_are_gone()) {
            core::cuda::clean_up(context, "destroy a semaphore",
                                 [&] { return interop().cuDestroyExternalSemaphore(gone); });
        }
    });
    const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS none{};
    core::cuda::check(interop().cuWaitExternalSemaphoresAsync(&semaphore, &none, 1, queue.handle),
                      "wait for the fence");
    return owner;
}

void check_opaque_size(int descriptor, std::int64_t allocation_size) {
    if (cuda_status().device_count == 0) {
        return;
    }
    const Interop& cuda = interop();
    CUmemGenericAllocationHandle handle = 0;
    const CUresult imported = cuda.cuMemImportFromShareableHandle(
        &handle, reinterpret_cast<void*>(std::intptr_t{descriptor}),
        CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR);
    if (imported != CUDA_SUCCESS) {
        core::fail(ErrorKind::invalid_argument,
                   "descriptor {} is not memory that CUDA exported on a GPU of this process: {}",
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
    if (!fits) {
        core::fail(ErrorKind::invalid_argument,
                   "the layout does not fit descriptor {}: its allocation is not of {} bytes",
                   descriptor, allocation_size);
    }
}

}  // namespace lightwell::share
