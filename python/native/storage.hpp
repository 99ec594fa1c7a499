#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

/// torch's `resize_` frees a storage's memory however firmly the storage is held. A viewer's thread
/// cannot ask torch about that, which would take the GIL, so these use the storage's own words.
namespace lightwell::python {

/// A `c10::StorageImpl`, and the memory that it says it has. Its words are found by these values.
struct TorchStorage {
    std::uintptr_t object = 0;
    std::uintptr_t data = 0;
    std::size_t size = 0;
};

/// Keeps a storage's memory alive, or else follows it. The storage must outlive it.
class MovableStorage {
public:
    /// Empty if the words are not found. With `may_share`, it becomes a second owner of the
    /// memory, by replacing its deleter. That is not for CUDA's memory, nor for that which
    /// processes share, as torch knows those by their deleters.
    [[nodiscard]] static std::optional<MovableStorage> find(const TorchStorage& storage,
                                                            bool may_share);

    /// Whether the address lay within it when it was found.
    [[nodiscard]] bool held(const void* address) const;
    /// Where to read that address's byte; null if it is gone.
    [[nodiscard]] const void* locate(const void* address) const;

private:
    std::uintptr_t* data_word_ = nullptr;
    std::size_t* size_word_ = nullptr;
    std::uintptr_t first_data_ = 0;
    std::size_t first_size_ = 0;
    std::shared_ptr<const void> share_;
};

}  // namespace lightwell::python
