#include "storage.hpp"

#include <pthread.h>

#include <atomic>
#include <bit>
#include <mutex>
#include <unordered_map>

#include "gil.hpp"

namespace lightwell::python {
namespace {

/// How every version of torch lays these out, a few words into the object.
struct Words {
    std::uintptr_t data;
    void (*deleter)(void*);
    void* context;  ///< What the deleter is called with.
    std::uintptr_t device;
    std::size_t size;
};

/// Null if they are not there.
Words* words_of(const TorchStorage& storage) {
    constexpr int latest_start = 3;
    auto* object = std::bit_cast<std::uintptr_t*>(storage.object);
    for (int start = 0; storage.size > 0 && start <= latest_start; ++start) {
        if (auto* words = reinterpret_cast<Words*>(object + start);
            words->data == storage.data && words->size == storage.size) {
            return words;
        }
    }
    return nullptr;
}

/// torch's share of each block that has been borrowed, by its deleter's context.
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

/// Becomes a second owner of the memory, which is freed when both have let go.
std::shared_ptr<const void> share_memory(Words* words) {
    if (words->context == nullptr) {
        return nullptr;
    }
    const std::scoped_lock lock(shares().mutex);
    std::shared_ptr<const void>& share = shares().of_block[words->context];
    if (share == nullptr) {
        // A plain shared_ptr would free the block if it failed to allocate.
        using Owner = std::unique_ptr<void, decltype(Words::deleter)>;
        share = std::make_shared<Owner>(words->context, words->deleter);
        words->deleter = give_up_share;
    }
    return share;
}

}  // namespace

std::optional<MovableStorage> MovableStorage::find(const TorchStorage& storage, bool may_share) {
    Words* words = words_of(storage);
    if (words == nullptr) {
        return std::nullopt;
    }
    MovableStorage found;
    found.data_word_ = &words->data;
    found.size_word_ = &words->size;
    found.first_data_ = storage.data;
    found.first_size_ = storage.size;
    found.share_ = may_share ? share_memory(words) : nullptr;
    return found;
}

bool MovableStorage::held(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - first_data_ < first_size_;
}

const void* MovableStorage::locate(const void* address) const {
    const std::uintptr_t data = std::atomic_ref(*data_word_).load();
    if (share_ != nullptr) {
        // Its new memory could not be shared from this thread, so it is not followed.
        if (data != first_data_ && data != 0) {
            warn_once(
                "torch has given a borrowed tensor other memory, so its layer shows the old "
                "values until it is updated");
        }
        return address;
    }
    if (data == 0 || std::atomic_ref(*size_word_).load() < first_size_) {
        return nullptr;
    }
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) - first_data_;
    return reinterpret_cast<const void*>(data + offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace lightwell::python
