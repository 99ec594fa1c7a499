#pragma once

#include <map>
#include <vector>

#include "core/work_memory.hpp"
#include "view/remote/nvjpeg_library.hpp"

namespace lightwell::view::nvjpeg {

/// Memory for one instance of nvJPEG. Left to itself that would call `cudaFree` and `cudaFreeHost`,
/// which hold up the job until its GPU is idle, and abort the process if they fail.
class Memory {
public:
    explicit Memory(const core::Queue& queue) : queue_(queue) {}
    /// Call it only once no work of nvJPEG's is queued.
    ~Memory();
    Memory(const Memory&) = delete;
    Memory& operator=(const Memory&) = delete;

    /// The allocators serve this memory on the calling thread, while it lives. Those of nvJPEG's
    /// that take an owner would do without it, but with them it uses the legacy default stream.
    class Scope {
    public:
        explicit Scope(Memory& memory);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
    };

    static DeviceAllocator on_device;
    static PinnedAllocator pinned;

    /// Lets go of what nvJPEG has freed. No work of its may be queued.
    void collect();

private:
    static int allocate_on_device(void** block, std::size_t bytes);
    static int allocate_pinned(void** block, std::size_t bytes, unsigned flags);
    static int give_up(void* block);

    core::Queue queue_;
    std::map<void*, core::WorkMemory> device_blocks_;
    std::map<void*, std::size_t> pinned_blocks_;
    std::vector<void*> given_up_;
};

}  // namespace lightwell::view::nvjpeg
