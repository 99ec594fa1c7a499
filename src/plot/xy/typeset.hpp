#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/queue.hpp"
#include "kernel/portable.hpp"

namespace lightwell::plot {

using LabelTexts = std::shared_ptr<const std::vector<std::string>>;

/// A glyph in its place in a text.
struct Letter {
    int offset;  ///< In the atlas, of its rows of `width` coverage bytes.
    int width;
    int height;
    int left;  ///< From the pen on the baseline.
    int top;
    int step;  ///< To the next letter's pen.
};

/// Texts that are set in type on a device, and the signs from which a kernel makes numbers.
struct Typeset {
    /// The first of the letters.
    static constexpr std::u32string_view signs = U"0123456789−…. ";
    static constexpr int minus = 10;
    static constexpr int ellipsis = 11;
    static constexpr int point = 12;
    static constexpr int space = 13;

    const Letter* letters = nullptr;
    const int* starts = nullptr;  ///< Where each text's letters begin, and the last's end.
    std::int64_t texts = 0;
    const std::uint8_t* atlas = nullptr;

    /// At a pixel that is so far from the letter's pen.
    [[nodiscard]] LIGHTWELL_PORTABLE unsigned coverage(const Letter& letter, int x, int y) const {
        const int column = x - letter.left;
        const int row = y + letter.top;
        const bool is_within =
            column >= 0 && column < letter.width && row >= 0 && row < letter.height;
        return is_within ? atlas[letter.offset + row * letter.width + column] : 0;
    }
};

/// Sets type for a layer, which knows no font.
class Typesetter {
public:
    Typesetter() = default;
    virtual ~Typesetter() = default;
    Typesetter(const Typesetter&) = delete;
    Typesetter& operator=(const Typesetter&) = delete;

    /// The texts from `first` to `past_last`, each cut to 100 letters, for the next kernels on
    /// `queue`. `size` is the em in pixels. Asking again for the same costs nothing.
    [[nodiscard]] virtual Typeset set(const core::Queue& queue, const LabelTexts& texts,
                                      std::int64_t first, std::int64_t past_last, int size) = 0;
};

}  // namespace lightwell::plot
