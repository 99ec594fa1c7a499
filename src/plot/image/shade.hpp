#pragma once

#include "core/queue.hpp"
#include "kernel/elements.hpp"
#include "plot/canvas.hpp"
#include "plot/color_scale.hpp"
#include "plot/image/axis_map.hpp"
#include "plot/raster.hpp"

namespace lightwell::plot {

/// Each pixel of `canvas` shows one element of `raster`: the user's array, or its aggregate.
struct Painting {
    Raster raster;
    AxisMap x;
    AxisMap y;
    Canvas canvas;
    bool replaces = false;  ///< Else it blends with what the canvas holds.

    [[nodiscard]] LIGHTWELL_PORTABLE const std::byte* element(std::int64_t px,
                                                              std::int64_t py) const {
        return raster.at(y.nearest(static_cast<int>(py)), x.nearest(static_cast<int>(px)));
    }

    LIGHTWELL_PORTABLE void put(std::int64_t px, std::int64_t py, Pixel pixel) const {
        if (replaces) {
            canvas.at(px, py) = pixel;
        } else {
            canvas.blend(px, py, pixel);
        }
    }
};

struct ShadeField {
    Painting painting;
    ColorScale scale;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const double value = kernel::load_value(painting.element(x, y), painting.raster.dtype);
        painting.put(x, y, scale.color(scale.normalizer().index(value)));
    }
};

/// Takes a channel's value to a byte.
struct ByteScale {
    double black;
    double gain;
    double rounding;  ///< 1/2 for integers. Floats truncate, as in matplotlib.
    Precision precision;

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned operator()(double value) const {
        double level = (value - black) * gain;
        if (precision == Precision::float16) {
            level = kernel::round_to_float16(level);
        } else if (precision == Precision::float32) {
            level = static_cast<float>(level);
        }
        level += rounding;
        return level > 0 ? static_cast<unsigned>(level < 255 ? level : 255) : 0;
    }
};

struct ShadeColors {
    Painting painting;
    ByteScale color;
    ByteScale alpha;
    Pixel nan_color;
    bool is_bgr;
    bool is_weighted_by_alpha;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Raster& raster = painting.raster;
        const std::byte* element = painting.element(x, y);
        const bool has_alpha = raster.channels == 4;
        const double opacity =
            has_alpha ? kernel::load_value(element + 3 * raster.channel_stride, raster.dtype) : 1;
        bool is_nan = std::isnan(opacity);
        Pixel pixel = pack(0, 0, 0, has_alpha ? alpha(opacity) : 255);
        for (int channel = 0; channel < 3; ++channel) {
            double value =
                kernel::load_value(element + channel * raster.channel_stride, raster.dtype);
            is_nan = is_nan || std::isnan(value);
            if (is_weighted_by_alpha && opacity != 0) {
                value /= opacity;
            }
            pixel |= color(value) << 8 * (is_bgr ? 2 - channel : channel);
        }
        painting.put(x, y, is_nan ? nan_color : pixel);
    }
};

/// Gives the pixels that `for_each` would, and on the CPU uses vector instructions.
void shade(const core::Queue& queue, const ShadeField& field);

}  // namespace lightwell::plot
