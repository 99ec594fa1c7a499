#include "storage.hpp"

#include <algorithm>
#include <atomic>

namespace lightwell::python {

std::optional<MovableStorage> MovableStorage::find(std::uintptr_t object, std::uintptr_t data,
                                                   std::size_t size) {
    // Every version's object is at least this long, and has the size after the address.
    constexpr int words = 8;
    auto* begin = reinterpret_cast<std::uintptr_t*>(object);  // NOLINT(performance-no-int-to-ptr)
    MovableStorage storage;
    storage.data_word_ = std::find(begin, begin + words, data);
    storage.size_word_ = std::find(storage.data_word_, begin + words, size);
    storage.first_data_ = data;
    storage.first_size_ = size;
    return size > 0 && storage.size_word_ != begin + words ? std::optional(storage) : std::nullopt;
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
