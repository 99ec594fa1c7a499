// The CUDA back ends of a build without CUDA. No CUDA queue can be made, so none is ever reached.

#include "share/cuda/foreign_memory.hpp"
#include "share/cuda/timeline.hpp"
#include "share/memory/exportable.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/image_back_ends.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/semaphores.hpp"

namespace lightwell::share {
namespace {

[[noreturn]] void refuse() {
    throw Refused("this build of Lightwell has no CUDA", "install nvcc and build it again");
}

}  // namespace

// clang-format off
AttachmentPtr attach_registered(const BufferStorage&, const core::Queue&) { refuse(); }
AttachmentPtr attach_imported(BufferStorage&, const core::Queue&, Ordering, Users) { refuse(); }
AttachmentPtr attach_registered(const ImageStorage&, const core::Queue&) { refuse(); }
AttachmentPtr with_cuda_array(AttachmentPtr, const ImageStorage&) { refuse(); }
ArraySurface surface_of_users_array(const core::Queue&, CUarray_st*, const Box&, const Format&) {
    refuse();
}
std::shared_ptr<Exportable> allocate_cuda_pages(const core::Queue&, std::int64_t) { refuse(); }
std::shared_ptr<std::byte> map_in_cuda(const core::Queue&, int, const MemoryLayout&) { refuse(); }
std::shared_ptr<void> wait_in_cuda(const core::Queue&, int) { refuse(); }
void check_opaque_size(int, const MemoryLayout&) {}
std::shared_ptr<Exportable> allocate_for_vulkan(const core::Queue&, std::int64_t) { refuse(); }
std::unique_ptr<Semaphore> import_cuda_semaphore(const core::Queue&, FileDescriptor) { refuse(); }
std::shared_ptr<Timeline> import_timeline(const core::Queue&, FileDescriptor) { refuse(); }
// clang-format on

}  // namespace lightwell::share
