#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace lightwell::python {

/// Follows the memory of a torch storage, which `resize_` moves or frees however firmly it is held.
/// A viewer's thread cannot ask torch, which would take the GIL, so it reads the storage's own two
/// words. Their places are found by their values, so no layout is assumed.
class MovableStorage {
public:
    /// `object` is the address of a `c10::StorageImpl`, which must outlive the result, and which
    /// now has `size` bytes at `data`. Empty if it does not seem to.
    [[nodiscard]] static std::optional<MovableStorage> find(std::uintptr_t object,
                                                            std::uintptr_t data, std::size_t size);

    /// Whether the address lay within it when it was found.
    [[nodiscard]] bool held(const void* address) const;
    /// Where that address's byte is now; null if the storage has shrunk.
    [[nodiscard]] const void* locate(const void* address) const;

private:
    std::uintptr_t* data_word_ = nullptr;
    std::uintptr_t* size_word_ = nullptr;
    std::uintptr_t first_data_ = 0;
    std::size_t first_size_ = 0;
};

}  // namespace lightwell::python
