#pragma once

#include <array>
#include <utility>

#include <lightwell/core/yuv.hpp>

#include "kernel/portable.hpp"

namespace lightwell::kernel {

/// Takes a pixel's samples of Y, U and V to its red, green and blue.
class YuvToRgb {
public:
    /// A sample has `bits`, above `unused_bits` that are zero.
    explicit YuvToRgb(YuvEncoding encoding, int bits = 8, int unused_bits = 0) {
        // The weights of red and blue in luma, from ITU-R BT.601, BT.709 and BT.2020.
        const YuvMatrix matrix = encoding.matrix;
        const auto [red, blue] = matrix == YuvMatrix::bt601   ? std::pair{0.299F, 0.114F}
                                 : matrix == YuvMatrix::bt709 ? std::pair{0.2126F, 0.0722F}
                                                              : std::pair{0.2627F, 0.0593F};
        const float green = 1 - red - blue;
        const auto step = static_cast<float>(1 << (bits + unused_bits - 8));
        const auto largest = static_cast<float>(((1 << bits) - 1) << unused_bits);
        const float chroma_span = encoding.full_range ? largest : 224 * step;
        const float to_blue = 2 * (1 - blue) / chroma_span;
        const float to_red = 2 * (1 - red) / chroma_span;
        black_ = encoding.full_range ? 0 : 16 * step;
        grey_ = 128 * step;
        y_gain_ = 1 / (encoding.full_range ? largest : 219 * step);
        u_gains_ = {0, -to_blue * blue / green, to_blue};
        v_gains_ = {to_red, -to_red * red / green, 0};
    }

    /// From 0 to 1.
    [[nodiscard]] LIGHTWELL_PORTABLE float operator()(float y, float u, float v,
                                                      int channel) const {
        const float value = (y - black_) * y_gain_ + (u - grey_) * u_gains_[channel] +
                            (v - grey_) * v_gains_[channel];
        return value < 0 ? 0.0F : value > 1 ? 1.0F : value;
    }

private:
    float black_;
    float grey_;
    float y_gain_;
    std::array<float, 3> u_gains_;
    std::array<float, 3> v_gains_;
};

}  // namespace lightwell::kernel
