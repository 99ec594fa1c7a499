#pragma once

#include <cmath>

#include "plot/color/color_scale.hpp"

namespace lightwell::plot {

/// A colour scale for values that a float holds. It gives the colours of `Normalizer`, but needs
/// doubles, which most GPUs are slow at, only for a value at the very edge of a colour.
class QuickColors {
public:
    static constexpr int unsure = -1;

    LIGHTWELL_PORTABLE explicit QuickColors(const ColorScale& scale)
        : exact_(scale.normalizer()), index_of_zero_(exact_.index(0.0)) {
        const double span = exact_.high - exact_.low;
        const double reach = fabs(exact_.low) + fabs(exact_.high);
        const bool is_log = exact_.spacing.norm == Norm::log;
        origin_ = static_cast<float>(exact_.low);
        origin_rest_ = static_cast<float>(exact_.low - origin_);
        gain_ = static_cast<float>(1 / span);
        // A logarithm is off by its last bits, and the origin by those of its rest.
        slack_ = static_cast<float>(reach) * (is_log ? 0x1p-20F : 0x1p-44F) +
                 (is_log ? 0x1p-20F : 0x1p-140F);
        span_ = static_cast<float>(span);
        is_all_float_ = !is_log && exact_.precision == Precision::float32 &&
                        origin_ == exact_.low && span_ == span;
        is_half_ = !is_log && exact_.precision == Precision::float16;
        can_guess_ = (is_log || exact_.spacing.is_linear()) && span > 0x1p-100 && reach < 0x1p100;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE const Normalizer& exact() const { return exact_; }

    [[nodiscard]] LIGHTWELL_PORTABLE int index(float value) const {
        const int guessed = guess(value);
        return guessed != unsure ? guessed : exact_.index(value);
    }

    /// Each step of `Normalizer` keeps the order of values, so it follows a bound on either side
    /// through them. Where both end in one colour, so does the value.
    [[nodiscard]] LIGHTWELL_PORTABLE int guess(float value) const {
        // A background of zeros is often exactly on an edge.
        if (value == 0) {
            return index_of_zero_;
        }
        const bool is_log = exact_.spacing.norm == Norm::log;
        if (is_log ? !(value > 0) : std::isnan(value)) {
            return exact_.count;
        }
        const float offset = ((is_log ? log10f(value) : value) - origin_) - origin_rest_;
        if (!can_guess_ || !(fabsf(offset) < 0x1p101F)) {
            return unsure;
        }
        // Rounding twice gives what rounding once does, as a double has over twice a float's
        // digits.
        if (is_all_float_) {
            return index_at(offset / span_ * static_cast<float>(exact_.count));
        }
        // A difference of two halves is often midway between two, and a float holds it exactly.
        const bool is_exact =
            is_half_ && exact_origin() && offset + origin_ == value && value - offset == origin_;
        const float doubt = is_exact ? 0 : fabsf(offset) * 0x1p-22F + slack_;
        const int least = index_of(offset - doubt, -1);
        return least == index_of(offset + doubt, 1) ? least : unsure;
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE bool exact_origin() const { return origin_rest_ == 0; }

    /// It errs towards `side`, which is -1 or 1.
    [[nodiscard]] LIGHTWELL_PORTABLE int index_of(float offset, float side) const {
        const auto rounded = [&](float value) {
            return is_half_ ? kernel::round_to_float16(value) : value;
        };
        const float estimate = rounded(offset) * gain_;
        const float doubt = fminf(fabsf(estimate), 2) * 0x1p-21F + 0x1p-140F;
        return index_at(
            rounded(rounded(estimate + side * doubt) * static_cast<float>(exact_.count)));
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int index_at(float place) const {
        const auto count = static_cast<float>(exact_.count);
        if (exact_.has_extremes && (place < 0 || place > count)) {
            return place < 0 ? exact_.under() : exact_.over();
        }
        return static_cast<int>(fminf(fmaxf(place, 0), count - 1));
    }

    Normalizer exact_;
    int index_of_zero_;
    float origin_;
    float origin_rest_;
    float gain_;
    float slack_;
    float span_;
    bool is_all_float_;  ///< As for quantised data, whose values are often on an edge.
    bool is_half_;
    bool can_guess_;
};

}  // namespace lightwell::plot
