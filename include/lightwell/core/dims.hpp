#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>

namespace lightwell {

/// One number for each axis of an array: its shape, or its strides. It never allocates.
class Dims {
public:
    static constexpr int max_rank = 8;

    constexpr Dims() = default;

    template <std::integral... Values>
    constexpr Dims(Values... values)
        : values_{static_cast<std::int64_t>(values)...}, rank_(sizeof...(Values)) {
        static_assert(sizeof...(Values) <= max_rank, "too many axes");
    }

    /// Throws `too_large` for more than `max_rank` values.
    explicit Dims(std::span<const std::int64_t> values);

    [[nodiscard]] constexpr int rank() const { return rank_; }
    [[nodiscard]] constexpr std::int64_t operator[](int axis) const { return values_[axis]; }
    [[nodiscard]] constexpr std::int64_t& operator[](int axis) { return values_[axis]; }
    [[nodiscard]] constexpr const std::int64_t* begin() const { return values_.data(); }
    [[nodiscard]] constexpr const std::int64_t* end() const { return values_.data() + rank_; }

    friend constexpr bool operator==(const Dims&, const Dims&) = default;

private:
    std::array<std::int64_t, max_rank> values_{};
    int rank_ = 0;
};

/// As NumPy prints a shape: "(480, 640)", "(3,)" or "()".
[[nodiscard]] std::string to_string(const Dims& dims);

}  // namespace lightwell
