#pragma once

#include <array>

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// The levels of a layer of contours, on the device, for its kernels and for the colour bar's.
struct LevelTable {
    static constexpr int most = 256;

    struct Level {
        double value;
        /// The value again, as the sum of two floats.
        float rounded;
        float remainder;
        Pixel color;  ///< Of its line, or of the band below it.
    };

    int count;
    Pixel mark;              ///< The colour of each level's line across the bar.
    bool has_bands;          ///< The bar has the colours of the bands, in place of its scale's.
    const LevelTable* next;  ///< Null, or those of an earlier layer that marks the same bar.
    /// In ascending order. One more has the colour of the highest band.
    std::array<Level, most + 1> levels;
};

/// The first index from `first` that `is_passed` is false of, or `past`. It is true of all before.
template <class Test>
LIGHTWELL_PORTABLE int first_not_passed(int first, int past, const Test& is_passed) {
    while (first < past) {
        const int middle = (first + past) / 2;
        const bool passed = is_passed(middle);
        first = passed ? middle + 1 : first;
        past = passed ? past : middle;
    }
    return first;
}

}  // namespace lightwell::plot
