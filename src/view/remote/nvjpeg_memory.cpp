#include "view/remote/nvjpeg_memory.hpp"

#if LIGHTWELL_WITH_CUDA

#include <algorithm>
#include <bit>
#include <mutex>
#include <utility>

#include "core/cuda/driver.hpp"

namespace lightwell::view::nvjpeg {
namespace {

/// Pinned memory cannot be freed without a wait for the whole device, so it is used again instead.
class PinnedBlocks {
public:
    [[nodiscard]] static PinnedBlocks& get() {
        static auto* instance = new PinnedBlocks;
        return *instance;
    }

    [[nodiscard]] void* take(const core::CudaContext& context, std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        if (const auto found = idle_.find({context.id, bytes}); found != idle_.end()) {
            return idle_.extract(found).mapped();
        }
        const core::cuda::ContextScope scope(context);
        void* block = nullptr;
        core::cuda::check(core::cuda::driver().cuMemAllocHost(&block, bytes), "pin memory");
        return block;
    }

    void give_back(const core::CudaContext& context, std::size_t bytes, void* block) {
        const std::scoped_lock lock(mutex_);
        idle_.emplace(std::pair{context.id, bytes}, block);
    }

private:
    std::mutex mutex_;
    std::multimap<std::pair<std::uint64_t, std::size_t>, void*> idle_;
};

thread_local Memory* in_use = nullptr;

template <class Work>
int status_of(const Work& work) noexcept {
    try {
        work();
        return 0;
    } catch (const std::exception&) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
}

}  // namespace

DeviceAllocator Memory::on_device{allocate_on_device, give_up};
PinnedAllocator Memory::pinned{allocate_pinned, give_up};

Memory::Scope::Scope(Memory& memory) {
    in_use = &memory;
}

Memory::Scope::~Scope() {
    in_use = nullptr;
}

Memory::~Memory() {
    for (const auto& [block, bytes] : pinned_blocks_) {
        PinnedBlocks::get().give_back(queue_.context, bytes, block);
    }
}

int Memory::allocate_on_device(void** block, std::size_t bytes) {
    Memory& self = *in_use;
    return status_of([&] {
        core::WorkMemory memory;
        memory.reserve(self.queue_, std::max<std::int64_t>(static_cast<std::int64_t>(bytes), 1));
        *block = memory.data();
        self.device_blocks_.emplace(*block, std::move(memory));
    });
}

int Memory::allocate_pinned(void** block, std::size_t bytes, unsigned /*flags*/) {
    Memory& self = *in_use;
    return status_of([&] {
        const std::size_t rounded = std::bit_ceil(std::max<std::size_t>(bytes, 4096));
        *block = PinnedBlocks::get().take(self.queue_.context, rounded);
        self.pinned_blocks_.emplace(*block, rounded);
    });
}

int Memory::give_up(void* block) {
    (void)status_of([&] { in_use->given_up_.push_back(block); });
    return 0;
}

void Memory::collect() {
    for (void* block : std::exchange(given_up_, {})) {
        device_blocks_.erase(block);
        if (const auto entry = pinned_blocks_.extract(block)) {
            PinnedBlocks::get().give_back(queue_.context, entry.mapped(), block);
        }
    }
}

}  // namespace lightwell::view::nvjpeg

#endif
