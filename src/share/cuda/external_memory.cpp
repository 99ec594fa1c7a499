#include "share/cuda/external_memory.hpp"

#include <sys/stat.h>

#include "core/counting.hpp"
#include "share/cuda/interop.hpp"
#include "share/cuda/late_release.hpp"
#include "share/memory/exportable.hpp"

namespace lightwell::share {
namespace {

constexpr const char* describe_it = "give the size and the dedicated flag that it was made with";

bool is_the_same_file(int first, int second) {
    struct stat one {};
    struct stat other {};
    return fstat(first, &one) == 0 && fstat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

CUexternalMemory import_external(int descriptor, const MemoryLayout& layout) {
    FileDescriptor copy = duplicate(descriptor);
    CUDA_EXTERNAL_MEMORY_HANDLE_DESC description{};  // NOLINT(*-invalid-enum-default-*)
    description.type = CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD;
    description.handle.fd = copy.get();
    description.size = layout.allocation_size;
    description.flags = layout.dedicated ? CUDA_EXTERNAL_MEMORY_DEDICATED : 0;
    CUexternalMemory memory = nullptr;
    const CUresult result = core::cuda::driver().cuImportExternalMemory(&memory, &description);
    // Some failures close the descriptor too, and its number may be another thread's by now.
    if (result == CUDA_SUCCESS || !is_the_same_file(descriptor, copy.get())) {
        copy.release();
    }
    check_or_refuse(result, "import it", describe_it);
    return memory;
}

}  // namespace

std::shared_ptr<std::byte> map_external_memory(const core::Queue& queue, int descriptor,
                                               const MemoryLayout& layout) {
    const core::cuda::Driver& cuda = core::cuda::driver();
    const core::cuda::ContextScope scope(queue.context);
    CUexternalMemory memory = import_external(descriptor, layout);
    // From byte 0, where a dedicated allocation's mapping must start. Only this checks the size.
    CUDA_EXTERNAL_MEMORY_BUFFER_DESC whole{};
    whole.size = layout.allocation_size;
    CUdeviceptr address = 0;
    if (const CUresult result = cuda.cuExternalMemoryGetMappedBuffer(&address, memory, &whole);
        result != CUDA_SUCCESS) {
        (void)cuda.cuDestroyExternalMemory(memory);
        check_or_refuse(result, fmt::format("map {} bytes of it", whole.size), describe_it);
    }
    const auto release = [context = queue.context, address, memory] {
        core::cuda::clean_up(context, "unmap imported memory", [&] {
            core::count_host_wait();
            return core::cuda::driver().cuMemFree(address);
        });
        core::cuda::clean_up(context, "destroy an import",
                             [&] { return core::cuda::driver().cuDestroyExternalMemory(memory); });
    };
    return {reinterpret_cast<std::byte*>(address), [context = queue.context, release](std::byte*) {
                release_when_quiet(context, release);
            }};
}

}  // namespace lightwell::share
