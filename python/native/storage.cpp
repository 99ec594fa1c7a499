#include "storage.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>
#include <span>
#include <unordered_map>

namespace lightwell::python {
namespace {

/// The storage's words from the memory's address to its size; empty if they are not there.
std::span<std::uintptr_t> words_of(const TorchStorage& storage) {
    // Every version's object is at least this long, and has the size after the address.
    constexpr int length = 8;
    auto* begin = std::bit_cast<std::uintptr_t*>(storage.object);
    auto* data = std::find(begin, begin + length, storage.data);
    auto* size = std::find(data, begin + length, storage.size);
    return storage.size > 0 && size != begin + length ? std::span(data, size + 1)
                                                      : std::span<std::uintptr_t>();
}

/// torch's share of each block that has been borrowed.
struct Shares {
    std::mutex mutex;
    std::unordered_map<void*, std::shared_ptr<const void>> of_block;
};

Shares& shares() {
    // Never destroyed: torch may free a tensor later than this library's objects.
    static auto* instance = new Shares;
    return *instance;
}

/// A forked child must not inherit the lock from a thread that it lacks.
[[maybe_unused]] const int guards_forks =
    pthread_atfork([] { shares().mutex.lock(); }, [] { shares().mutex.unlock(); },
                   [] { shares().mutex.unlock(); });

/// torch calls this in place of its own deleter, on any thread.
void give_up_share(void* block) {
    std::unique_lock lock(shares().mutex);
    const auto share = shares().of_block.extract(block);
    lock.unlock();
}

}  // namespace

std::shared_ptr<const void> share_memory_of(const TorchStorage& storage) {
    // The address, its deleter, what that is called with, the device and the size. torch knows
    // other kinds of memory by their deleters, and calls those with something else.
    const std::span<std::uintptr_t> words = words_of(storage);
    if (words.size() != 5 || words[2] != storage.data) {
        return nullptr;
    }
    using Deleter = void (*)(void*);
    void* block = std::bit_cast<void*>(storage.data);
    const std::scoped_lock lock(shares().mutex);
    std::shared_ptr<const void>& share = shares().of_block[block];
    if (share == nullptr) {
        // A plain shared_ptr would free the block if it failed to allocate.
        using Owner = std::unique_ptr<void, Deleter>;
        share = std::make_shared<Owner>(block, std::bit_cast<Deleter>(words[1]));
        words[1] = std::bit_cast<std::uintptr_t>(&give_up_share);
    }
    return share;
}

std::optional<MovableStorage> MovableStorage::find(const TorchStorage& storage) {
    const std::span<std::uintptr_t> words = words_of(storage);
    if (words.empty()) {
        return std::nullopt;
    }
    MovableStorage found;
    found.data_word_ = &words.front();
    found.size_word_ = &words.back();
    found.first_data_ = storage.data;
    found.first_size_ = storage.size;
    return found;
}

bool MovableStorage::held(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - first_data_ < first_size_;
}

const void* MovableStorage::locate(const void* address) const {
    const std::uintptr_t data = std::atomic_ref(*data_word_).load();
    if (data == 0 || std::atomic_ref(*size_word_).load() < first_size_) {
        return nullptr;
    }
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - first_data_;
    return reinterpret_cast<const void*>(data + offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace lightwell::python
