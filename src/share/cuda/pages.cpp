#include "share/cuda/pages.hpp"

#include <fcntl.h>

#include "core/counting.hpp"
#include "kernel/portable.hpp"
#include "share/memory/exportable.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {
namespace {

constexpr const char* update = "update the NVIDIA driver";

class ExportableCudaPages final : public Exportable {
public:
    ExportableCudaPages(const core::Queue& queue, std::int64_t bytes) : pages_(queue, bytes) {}

    [[nodiscard]] std::byte* data() const override { return pages_.data(); }
    [[nodiscard]] std::int64_t size() const override { return pages_.size(); }
    [[nodiscard]] DescriptorKind kind() const override { return DescriptorKind::opaque; }
    void declare_idle() override { pages_.declare_idle(); }

    FileDescriptor descriptor(DescriptorKind kind) override {
        const core::cuda::ContextScope scope(pages_.context());
        int number = -1;
        if (kind == DescriptorKind::opaque) {
            check_or_refuse(
                interop().cuMemExportToShareableHandle(&number, pages_.handle(),
                                                       CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
                "export memory", update);
        } else if (kind == DescriptorKind::dma_buf) {
            check_or_refuse(interop().cuMemGetHandleForAddressRange(
                                &number, core::cuda::device_pointer(data()), size(),
                                CU_MEM_RANGE_HANDLE_TYPE_DMA_BUF_FD, 0),
                            "export a dma-buf",
                            "that needs NVIDIA's open kernel modules and a data-centre or "
                            "workstation GPU; ask for an opaque descriptor");
        } else {
            throw Refused("a GPU's memory has no memfd", "ask for an opaque descriptor");
        }
        fcntl(number, F_SETFD, FD_CLOEXEC);
        return FileDescriptor(number);
    }

private:
    CudaPages pages_;
};

}  // namespace

CudaPages::CudaPages(const core::Queue& queue, std::int64_t bytes) : CudaPages(queue) {
    const core::cuda::ContextScope scope(context_);
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, queue.device.index};
    constexpr std::string_view action = "allocate exportable memory";
    std::size_t unit = 0;
    check_or_refuse(interop().cuMemGetAllocationGranularity(&unit, &properties,
                                                            CU_MEM_ALLOC_GRANULARITY_MINIMUM),
                    action, update);
    size_ = kernel::ceil_div(static_cast<std::size_t>(bytes), unit) * unit;
    check_or_refuse(interop().cuMemCreate(&handle_, size_, &properties, 0), action, update);
    map(queue.device, action, update);
    core::count_allocation();
}

CudaPages::CudaPages(const core::Queue& queue, int descriptor, std::int64_t allocation_size)
    : CudaPages(queue) {
    const core::cuda::ContextScope scope(context_);
    check_or_refuse(interop().cuMemImportFromShareableHandle(
                        &handle_, reinterpret_cast<void*>(std::intptr_t{descriptor}),
                        CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR),
                    "import the descriptor", "it must be one that CUDA exported on this machine");
    size_ = allocation_size;
    map(queue.device, "map the descriptor's memory", "import it on the GPU that holds it");
}

void CudaPages::map(Device device, std::string_view action, const char* remedy) {
    const Interop& cuda = interop();
    check_or_refuse(cuda.cuMemAddressReserve(&address_, size_, 0, 0, 0), action, remedy);
    check_or_refuse(cuda.cuMemMap(address_, size_, 0, handle_, 0), action, remedy);
    mapped_ = true;
    const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device.index},
                                 CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check_or_refuse(cuda.cuMemSetAccess(address_, size_, &access, 1), action, remedy);
}

CudaPages::~CudaPages() {
    const auto step = [&](bool needed, const auto& call) {
        if (needed && !gl::drivers_are_gone()) {
            core::cuda::clean_up(context_, "free exportable memory", call);
        }
    };
    // Unlike cuMemFree, unmapping does not wait for the kernels that use the memory.
    step(mapped_ && !is_idle_, finish_cuda_work);
    step(mapped_, [&] { return interop().cuMemUnmap(address_, size_); });
    step(address_ != 0, [&] { return interop().cuMemAddressFree(address_, size_); });
    step(handle_ != 0, [&] { return interop().cuMemRelease(handle_); });
}

std::shared_ptr<Exportable> allocate_cuda_pages(const core::Queue& queue, std::int64_t bytes) {
    return std::make_shared<ExportableCudaPages>(queue, bytes);
}

}  // namespace lightwell::share
