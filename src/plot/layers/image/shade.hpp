#pragma once

#include "core/queue.hpp"
#include "plot/color/color_scale.hpp"
#include "plot/layers/image/painting.hpp"

namespace lightwell::plot {

struct ShadeField {
    Painting painting;
    ColorScale scale;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const double value = kernel::load_value(painting.element(x, y), painting.raster.dtype);
        painting.put(x, y, scale.color(scale.normalizer().index(value)));
    }
};

struct ShadeSmoothField {
    Painting painting;
    ColorScale scale;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        painting.put(x, y, scale.color(scale.normalizer().index(painting.sample<1>(x, y)[0])));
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

struct ColorShading {
    Painting painting;
    ByteScale color;
    ByteScale alpha;
    Pixel nan_color;
    bool is_bgr;
};

/// Interpolation has a kernel of its own, since its registers would slow the other down.
template <bool Smooth>
struct ShadeColors : ColorShading {
    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Painting::Channels values = painting.sample<4, Smooth>(x, y);
        const bool has_alpha = painting.raster.channels == 4;
        const double opacity = has_alpha ? values[3] : 1;
        bool is_nan = std::isnan(opacity);
        Pixel pixel = pack(0, 0, 0, has_alpha ? alpha(opacity) : 255);
        for (int channel = 0; channel < 3; ++channel) {
            double value = values[channel];
            is_nan = is_nan || std::isnan(value);
            if (painting.samples_are_weighted() && opacity != 0) {
                value /= opacity;
            }
            pixel |= color(value) << 8 * (is_bgr ? 2 - channel : channel);
        }
        painting.put(x, y, is_nan ? nan_color : pixel);
    }
};

/// Interpolates if the painting does. The CPU has a faster way to the pixels of `ShadeField`.
void shade(const core::Queue& queue, const ShadeField& field);
void shade(const core::Queue& queue, const ColorShading& colors);

}  // namespace lightwell::plot
