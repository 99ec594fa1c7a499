#pragma once

#include <cmath>

#include "kernel/elements.hpp"
#include "plot/canvas/deep_canvas.hpp"
#include "plot/color/color_mapping.hpp"

namespace lightwell::plot {

/// Takes the value of a colour image's channel to a byte.
class ByteScale {
public:
    static constexpr int unsure = -1;

    ByteScale(double black, double white, DType dtype)
        : rounds_(!kernel::is_floating_dtype(dtype)), precision_(precision_of(dtype)) {
        set_ends(black, white);
    }

    LIGHTWELL_PORTABLE void set_ends(double black, double white) {
        black_ = black;
        gain_ = white > black ? 127.5 / (white / 2 - black / 2) : 0;
        float_black_ = static_cast<float>(black);
        float_gain_ = static_cast<float>(gain_);
        is_one_product_ = black == 0 && float_gain_ == gain_ && precision_ == Precision::float32;
        can_guess_ = gain_ > 0x1p-100 && gain_ < 0x1p100 && fabs(black) < 0x1p100;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned operator()(double value) const {
        double level = (value - black_) * gain_;
        if (precision_ == Precision::float16) {
            level = kernel::round_to_float16(level);
        } else if (precision_ == Precision::float32) {
            level = static_cast<float>(level);
        }
        level += rounds_ ? 0.5 : 0;
        return level > 0 ? static_cast<unsigned>(level < 255 ? level : 255) : 0;
    }

    [[nodiscard]] bool keeps_bytes() const { return black_ == 0 && gain_ == 1; }

    /// From 0 to 1, without rounding to a byte.
    [[nodiscard]] LIGHTWELL_PORTABLE float fraction(double value) const {
        return DeepColor::level((value - black_) * gain_ / 255);
    }

    /// The same byte without doubles, or `unsure` at the edge of two. Unless the value `is_exact`,
    /// it has been rounded once.
    [[nodiscard]] LIGHTWELL_PORTABLE int guess(float value, bool is_exact) const {
        const float level = (value - float_black_) * float_gain_;
        if (!can_guess_ || !std::isfinite(level)) {
            return unsure;
        }
        const float doubt = is_exact && is_one_product_
                                ? 0
                                : (fabsf(value) + fabsf(float_black_)) * float_gain_ * 0x1p-21F;
        const int least = byte_of(level - doubt);
        return least == byte_of(level + doubt) ? least : unsure;
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE int byte_of(float level) const {
        const float rounded =
            precision_ == Precision::float16 ? kernel::round_to_float16(level) : level;
        const float within = fminf(fmaxf(rounded, 0), 255);
        const float whole = floorf(within);
        return static_cast<int>(whole) + (rounds_ && within - whole >= 0.5F ? 1 : 0);
    }

    double black_;
    double gain_;
    bool rounds_;  ///< Integers do. Floats truncate, as in matplotlib.
    Precision precision_;
    float float_black_;
    float float_gain_;
    bool is_one_product_;  ///< A float's own product is then the level.
    bool can_guess_;
};

}  // namespace lightwell::plot
