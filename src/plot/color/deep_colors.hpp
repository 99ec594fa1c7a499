#pragma once

#include "plot/canvas/deep_canvas.hpp"
#include "plot/color/color_scale.hpp"

namespace lightwell::plot {

/// A colour scale that goes smoothly from each colour of its table to the next.
class DeepColors {
public:
    LIGHTWELL_PORTABLE explicit DeepColors(const ColorScale& scale)
        : normalizer_(scale.normalizer()), table_(scale.table), is_stepped_(scale.is_stepped) {}

    [[nodiscard]] LIGHTWELL_PORTABLE int index(double value) const {
        return normalizer_.index(value);
    }

    /// From 0 to 1, for a value whose `index` is that of one of the table's own colours.
    [[nodiscard]] LIGHTWELL_PORTABLE float place(double value, int index) const {
        const Normalizer& scale = normalizer_;
        if (scale.spacing.norm != Norm::equalize) {
            return share(scale.spacing(value), scale.low, scale.high);
        }
        const bool is_last = index + 1 == scale.count;
        if (is_last && value >= scale.high) {
            return 1;  // Even where so many share that value that it is the last threshold.
        }
        const double* least = scale.spacing.thresholds + index;
        const float within = share(value, least[0], is_last ? scale.high : least[1]);
        return (static_cast<float>(index) + within) / static_cast<float>(scale.count);
    }

    /// The colour of a value whose `index` is not that of NaN.
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColor of(double value, int index) const {
        const bool is_own = is_stepped_ || index > normalizer_.count;
        return is_own ? DeepColor::of_bytes(table_[index]) : at(place(value, index));
    }

    /// The first colour is at 0, and the last at 1.
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColor at(float place) const {
        const int last = normalizer_.count - 1;
        const float position = place * static_cast<float>(last);
        const auto below = static_cast<int>(position);
        return DeepColor::of_bytes(table_[below])
            .towards(DeepColor::of_bytes(table_[below < last ? below + 1 : last]),
                     position - static_cast<float>(below));
    }

private:
    /// Halves do not overflow.
    LIGHTWELL_PORTABLE static float share(double value, double low, double high) {
        return high > low ? DeepColor::level((value / 2 - low / 2) / (high / 2 - low / 2)) : 0;
    }

    Normalizer normalizer_;
    const Pixel* table_;
    bool is_stepped_;
};

}  // namespace lightwell::plot
