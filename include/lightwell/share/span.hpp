#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define LIGHTWELL_HOST_DEVICE __host__ __device__
#else
#define LIGHTWELL_HOST_DEVICE
#endif

namespace lightwell {

/// Elements in a mapping, to pass to a kernel as it is or as a `T*`. It owns and checks nothing.
template <class T>
class Span {
public:
    constexpr Span() = default;
    LIGHTWELL_HOST_DEVICE constexpr Span(T* data, std::int64_t size) : data_(data), size_(size) {}

    [[nodiscard]] LIGHTWELL_HOST_DEVICE constexpr T* data() const { return data_; }
    [[nodiscard]] LIGHTWELL_HOST_DEVICE constexpr std::int64_t size() const { return size_; }
    [[nodiscard]] LIGHTWELL_HOST_DEVICE constexpr T* begin() const { return data_; }
    [[nodiscard]] LIGHTWELL_HOST_DEVICE constexpr T* end() const { return data_ + size_; }

    /// Gives `span[index]` too.
    LIGHTWELL_HOST_DEVICE constexpr operator T*() const { return data_; }

private:
    T* data_ = nullptr;
    std::int64_t size_ = 0;
};

}  // namespace lightwell

#undef LIGHTWELL_HOST_DEVICE
