#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <lightwell/core/array_view.hpp>
#include <lightwell/share/span.hpp>

/// What `cl_mem` points to.
struct _cl_mem;  // NOLINT(bugprone-reserved-identifier)

namespace lightwell {

namespace share {
class SharedObject;
struct Handles;
}  // namespace share

/// What compute will do with a mapped object.
enum class Access : std::uint8_t {
    read,
    write,      ///< Reads and writes; what is not written keeps its value.
    overwrite,  ///< Writes all of it and reads none: the old contents are not fetched.
};

/// One object during one mapping. Once that has ended, every function but `is_mapped` throws.
class Mapped {
public:
    Mapped() = default;
    // No moves: a plain copy must never take the mapping from its owner.
    Mapped(const Mapped&) = default;
    Mapped& operator=(const Mapped&) = default;

    [[nodiscard]] bool is_mapped() const noexcept;
    [[nodiscard]] Access access() const;
    [[nodiscard]] Device device() const;
    /// Work on the memory belongs on this stream.
    [[nodiscard]] Stream stream() const;

protected:
    /// The object, if this mapping of it still lasts.
    [[nodiscard]] share::SharedObject& object() const;
    void unmap_now();
    void unmap_quietly() noexcept;

private:
    friend struct share::Handles;

    std::shared_ptr<share::SharedObject> object_;
    std::uint64_t ticket_ = 0;
};

/// The memory of a mapped buffer. Pointers from it are valid until it is unmapped.
class MappedBuffer : public Mapped {
public:
    /// In bytes.
    [[nodiscard]] std::int64_t size() const;

    /// With an OpenCL queue: a `cl_mem` that starts with these bytes. It has no address then, so
    /// the functions that give one throw.
    [[nodiscard]] _cl_mem* opencl_buffer() const;

    /// Throws on a `read` mapping, which offers `const_data()`.
    [[nodiscard]] void* data() const;
    [[nodiscard]] const void* const_data() const;

    /// As many whole elements as fit. On a `read` mapping `T` must be const.
    template <class T>
    [[nodiscard]] Span<T> view() const {
        return view<T>(size() / static_cast<std::int64_t>(sizeof(T)));
    }

    /// `count` elements that start `offset` bytes in. Throws unless they fit and are aligned.
    template <class T>
    [[nodiscard]] Span<T> view(std::int64_t count, std::int64_t offset = 0) const {
        return {static_cast<T*>(address(count, sizeof(T), alignof(T), offset, !std::is_const_v<T>)),
                count};
    }

    /// The memory from `offset` bytes on, as an array in C order on the mapping's stream.
    [[nodiscard]] MutableArrayView array(DType dtype, const Dims& shape,
                                         std::int64_t offset = 0) const;
    [[nodiscard]] ArrayView const_array(DType dtype, const Dims& shape,
                                        std::int64_t offset = 0) const;

    /// Keeps the address valid while it is held, whatever becomes of the buffer and the context,
    /// and may be dropped on any thread. Null where the memory is OpenGL's: see
    /// `ShareOptions::lasting_memory`. Use outside a mapping is not ordered with OpenGL.
    [[nodiscard]] std::shared_ptr<const void> memory_owner() const;

private:
    [[nodiscard]] void* address(std::int64_t count, std::size_t size, std::size_t alignment,
                                std::int64_t offset, bool writes) const;
};

/// Owns a mapping: while it lasts the object belongs to compute, and is kept alive. It may be
/// destroyed on any thread; the object then returns to OpenGL when its group is next used.
template <class Contents>
class [[nodiscard]] UniqueMapping : public Contents {
public:
    UniqueMapping() = default;
    ~UniqueMapping() { this->unmap_quietly(); }
    UniqueMapping(UniqueMapping&& other) noexcept { std::swap<Contents>(*this, other); }
    UniqueMapping& operator=(UniqueMapping&& other) noexcept {
        UniqueMapping taken(std::move(other));
        std::swap<Contents>(*this, taken);
        return *this;
    }

    /// Puts the stream's work so far before later OpenGL work. The destructor does the same, but
    /// can only warn of a failure.
    void unmap() { this->unmap_now(); }
};

using Mapping = UniqueMapping<MappedBuffer>;

}  // namespace lightwell
