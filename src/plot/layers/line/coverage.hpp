#pragma once

#include "kernel/accumulate.hpp"
#include "plot/layers/line/projection.hpp"

namespace lightwell::plot {

/// A round pen.
struct Nib {
    float reach;     ///< Half its width, and half a pixel for the soft edge.
    float strength;  ///< The coverage at its middle: a pen under a pixel wide is a fainter one.

    explicit Nib(double width)
        : reach(static_cast<float>(std::max(width, 1.0) / 2 + 0.5)),
          strength(static_cast<float>(std::round(255 * std::min(width, 1.0)))) {}

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned full() const {
        return static_cast<unsigned>(strength);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned coverage(float distance_squared) const {
        const float inside = reach - sqrtf(distance_squared);
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative
        return inside > 0 ? static_cast<unsigned>((inside < 1 ? inside : 1) * strength + 0.5F) : 0;
    }
};

/// Whole pixels from `first` to `last`.
struct PixelRange {
    int first;
    int last;

    /// Those of `count` pixels that are less than `reach` from an interval.
    [[nodiscard]] LIGHTWELL_PORTABLE static PixelRange near(float one, float other, float reach,
                                                            int count) {
        const float low = (one < other ? one : other) - reach;
        const float high = (one < other ? other : one) + reach;
        const int last = high < 0 ? -1 : static_cast<int>(high);
        return {low < 0 ? 0 : static_cast<int>(low) + 1, last < count ? last : count - 1};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int count() const { return last - first + 1; }
};

/// An upright piece of line within a strip.
struct Span {
    float low = 1;
    float high = 0;

    [[nodiscard]] LIGHTWELL_PORTABLE static Span between(float one, float other) {
        return one < other ? Span{one, other} : Span{other, one};
    }

    /// As one word, which is zero for an empty span.
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint64_t packed() const {
        return kernel::bit_cast<std::uint32_t>(high) |
               std::uint64_t{kernel::bit_cast<std::uint32_t>(low) ^ bits_of_one} << 32;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE static Span unpacked(std::uint64_t word) {
        return {kernel::bit_cast<float>(static_cast<std::uint32_t>(word >> 32) ^ bits_of_one),
                kernel::bit_cast<float>(static_cast<std::uint32_t>(word))};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool empty() const { return low > high; }
    [[nodiscard]] LIGHTWELL_PORTABLE bool touches(Span other) const {
        return low <= other.high && other.low <= high;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE float distance_to(float row) const {
        return row < low ? low - row : (row > high ? row - high : 0);
    }

    LIGHTWELL_PORTABLE void merge(Span other) {
        if (empty()) {
            *this = other;
        } else if (!other.empty()) {
            *this = {other.low < low ? other.low : low, other.high > high ? other.high : high};
        }
    }

private:
    static constexpr std::uint32_t bits_of_one = 0x3F800000;
};

/// The mask that one series is drawn on. Its coverage of a pixel is the greatest that any piece
/// gives it, so that neither order nor overlap matters. All zero bytes is a blank mask.
struct Coverage {
    static constexpr int tile = 8;

    int width;
    int height;
    int pitch;               ///< A multiple of `tile`.
    std::uint8_t* coverage;  ///< Row 0 at the bottom.
    /// For each strip, a packed span that is yet to be drawn.
    std::uint64_t* spans;
    /// A summed-area table of the tiles known to be covered in full. Its first row and column are
    /// 0.
    std::uint32_t* full_tiles;
    /// Not zero once a stroke is drawn, which makes that table worth keeping.
    std::uint32_t* has_strokes;
    /// Not zero if any series was seen to jump sideways. All masks share it.
    std::uint32_t* wanders;

    [[nodiscard]] LIGHTWELL_PORTABLE int tiles_across() const { return pitch / tile; }
    [[nodiscard]] LIGHTWELL_PORTABLE int tiles_up() const { return kernel::ceil_div(height, tile); }
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint32_t& tiles_before(int across, int up) const {
        return full_tiles[up * (tiles_across() + 1) + across];
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::uint8_t& at(int column, int row) const {
        return coverage[std::int64_t{row} * pitch + column];
    }

    /// A row of a tile, with its first pixel in the lowest byte.
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint64_t eight_at(int column, int row) const {
        return kernel::load<std::uint64_t>(reinterpret_cast<const std::byte*>(&at(column, row)));
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::uint32_t* word_at(int column, int row) const {
        return reinterpret_cast<std::uint32_t*>(&at(column & ~3, row));
    }

    // These two work among any number of threads.
    [[nodiscard]] LIGHTWELL_PORTABLE unsigned peek(int column, int row) const {
        return kernel::peek(word_at(column, row)) >> 8 * (column & 3) & 0xFFU;
    }
    LIGHTWELL_PORTABLE void cover(int column, int row, unsigned amount) const {
        if (amount > 0) {
            kernel::raise_byte(word_at(column, row), column & 3, amount);
        }
    }

    /// Whether it is known that drawing there would change nothing.
    [[nodiscard]] LIGHTWELL_PORTABLE bool hides(PixelRange columns, PixelRange rows) const {
        if (columns.count() <= 0 || rows.count() <= 0) {
            return true;
        }
        const int left = columns.first / tile;
        const int right = columns.last / tile + 1;
        const int bottom = rows.first / tile;
        const int top = rows.last / tile + 1;
        return tiles_before(right, top) - tiles_before(left, top) - tiles_before(right, bottom) +
                   tiles_before(left, bottom) ==
               static_cast<std::uint32_t>((right - left) * (top - bottom));
    }
};

/// The masks of several series, one after another in memory.
struct Coverages {
    static constexpr int most = 32;

    Coverage first;
    std::int64_t stride;  ///< In bytes.
    int count;
    /// Null, or a word that is zero if the series were drawn another way: only the device knows.
    const std::uint32_t* need = nullptr;

    [[nodiscard]] LIGHTWELL_PORTABLE bool are_needed() const {
        return need == nullptr || *need != 0;
    }

    LIGHTWELL_PORTABLE Coverage operator[](std::int64_t index) const {
        Coverage mask = first;
        mask.coverage += index * stride;
        mask.spans += index * (stride / 8);
        mask.full_tiles += index * (stride / 4);
        mask.has_strokes += index * (stride / 4);
        return mask;
    }
};

}  // namespace lightwell::plot
