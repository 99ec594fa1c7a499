// CUDA allocates, and OpenGL imports the memory through a file descriptor.

#include <algorithm>
#include <cstring>
#include <random>

#include "core/counting.hpp"
#include "core/memory.hpp"
#include "gl/guards.hpp"
#include "kernel/portable.hpp"
#include "share/back_ends.hpp"
#include "share/cuda/descriptor.hpp"
#include "share/cuda/interop.hpp"
#include "share/cuda/semaphores.hpp"
#include "share/route_choice.hpp"
#include "share/settings.hpp"

namespace lightwell::share {
namespace {

constexpr const char* remedy = "update the NVIDIA driver";

/// Device memory that can be exported. It needs nothing of OpenGL, so it may outlive the context.
class ExportableMemory {
public:
    ExportableMemory(const core::Queue& queue, std::int64_t bytes) : ExportableMemory(queue) {
        const core::cuda::ContextScope scope(context_);
        const Interop& cuda = interop();
        CUmemAllocationProp properties{};
        properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
        properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
        properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
        properties.location.id = queue.device.index;
        const auto check = [](CUresult result) {
            check_or_refuse(result, "allocate exportable memory", remedy);
        };
        std::size_t unit = 0;
        check(cuda.cuMemGetAllocationGranularity(&unit, &properties,
                                                 CU_MEM_ALLOC_GRANULARITY_MINIMUM));
        size_ = kernel::ceil_div(static_cast<std::size_t>(bytes), unit) * unit;
        check(cuda.cuMemCreate(&handle_, size_, &properties, 0));
        check(cuda.cuMemAddressReserve(&address_, size_, 0, 0, 0));
        check(cuda.cuMemMap(address_, size_, 0, handle_, 0));
        mapped_ = true;
        const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        check(cuda.cuMemSetAccess(address_, size_, &access, 1));
        core::count_allocation();
    }

    ~ExportableMemory() {
        const auto step = [&](bool needed, const auto& call) {
            if (needed && !gl::drivers_are_gone()) {
                core::cuda::clean_up(context_, "free exportable memory", call);
            }
        };
        // Unlike cuMemFree, unmapping does not wait for the kernels that use the memory.
        step(mapped_, finish_cuda_work);
        step(mapped_, [&] { return interop().cuMemUnmap(address_, size_); });
        step(address_ != 0, [&] { return interop().cuMemAddressFree(address_, size_); });
        step(handle_ != 0, [&] { return interop().cuMemRelease(handle_); });
    }

    ExportableMemory(const ExportableMemory&) = delete;
    ExportableMemory& operator=(const ExportableMemory&) = delete;

    [[nodiscard]] std::size_t size() const { return size_; }

    [[nodiscard]] std::byte* data() const {
        return reinterpret_cast<std::byte*>(address_);  // NOLINT(performance-no-int-to-ptr)
    }

    [[nodiscard]] Descriptor export_descriptor() const {
        const core::cuda::ContextScope scope(context_);
        int number = -1;
        check_or_refuse(interop().cuMemExportToShareableHandle(
                            &number, handle_, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0),
                        "export memory", remedy);
        return Descriptor(number);
    }

private:
    /// Delegated to, so that the destructor runs when a later step throws.
    explicit ExportableMemory(const core::Queue& queue) : context_(queue.context) {}

    core::CudaContext context_;
    CUmemGenericAllocationHandle handle_ = 0;
    CUdeviceptr address_ = 0;
    std::size_t size_ = 0;
    bool mapped_ = false;
};

/// Bytes that CUDA wrote, to prove that OpenGL's buffer really is the same memory.
class Witness {
public:
    Witness(const BufferStorage& storage, const core::Queue& queue, std::byte* memory)
        : size_(std::min<std::int64_t>(storage.size(), sizeof value_)), copy_(storage.context()) {
        copy_.allocate(size_);
        const core::OwnedQueue own(queue);
        core::upload_table(own.get(), memory, &value_, size_);
        own.get().synchronize();
    }

    [[nodiscard]] bool is_seen_in(GLuint buffer) const {
        auto seen = ~value_;
        copy_buffer(copy_.name(), buffer, size_);
        const gl::Bound bound(GL_COPY_READ_BUFFER, copy_.name());
        core::count_host_wait();
        glGetBufferSubData(GL_COPY_READ_BUFFER, 0, size_, &seen);
        return std::memcmp(&seen, &value_, size_) == 0;
    }

private:
    std::uint32_t value_ = std::random_device()() | 1;
    std::int64_t size_;
    BufferStorage copy_;
};

class Imported final : public Attachment {
public:
    Imported(BufferStorage& storage, const core::Queue& queue, std::unique_ptr<Gate> gate)
        : memory_(std::make_shared<ExportableMemory>(queue, storage.size())),
          in_gl_(storage.context(), gl::ObjectKind::memory),
          gate_(std::move(gate)) {
        const Witness witness(storage, queue, memory_->data());
        Descriptor descriptor = memory_->export_descriptor();
        const gl::ErrorScope errors;
        // Without this, NVIDIA's driver now and then gives a small buffer other memory, silently.
        const GLint dedicated = GL_TRUE;
        glMemoryObjectParameterivEXT(in_gl_.name(), GL_DEDICATED_MEMORY_OBJECT_EXT, &dedicated);
        glImportMemoryFdEXT(in_gl_.name(), memory_->size(), GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                            descriptor.get());
        if (errors.take() != GL_NO_ERROR) {
            throw Refused("OpenGL cannot import CUDA's memory", remedy);
        }
        descriptor.taken_over();
        if (!storage.move_to_foreign_memory([&] {
                glBufferStorageMemEXT(GL_COPY_WRITE_BUFFER, storage.size(), in_gl_.name(), 0);
                return witness.is_seen_in(storage.name());
            })) {
            throw Refused("OpenGL cannot make a buffer of CUDA's memory", remedy);
        }
    }

    Gate* gate() override { return gate_.get(); }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return {memory_->data()};
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return memory_; }

private:
    std::shared_ptr<ExportableMemory> memory_;
    gl::Object in_gl_;
    std::unique_ptr<Gate> gate_;
};

}  // namespace

AttachmentPtr attach_imported(BufferStorage& storage, const core::Queue& queue, Ordering ordering) {
    require_same_gpu(storage.context(), queue);
    require_enabled(Capability::import);
    if (!epoxy_has_gl_extension("GL_EXT_memory_object_fd")) {
        throw Refused("OpenGL lacks GL_EXT_memory_object_fd", remedy);
    }
    return std::make_unique<Imported>(storage, queue,
                                      ordering == Ordering::semaphores
                                          ? make_semaphore_gate(storage, queue)
                                          : make_fence_gate(storage.context()));
}

}  // namespace lightwell::share
