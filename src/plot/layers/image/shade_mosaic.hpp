#pragma once

#include "plot/color/deep_colors.hpp"
#include "plot/layers/image/byte_scale.hpp"
#include "plot/layers/image/painting.hpp"
#include "plot/reduce/rounding.hpp"

// Colours the cells of a `MosaicReducer`. The padding has a colour and no value, so it is mixed in
// only here.

namespace lightwell::plot {

struct MosaicShading {
    Painting painting;
    ColorScale scale;
    Pixel pad_color;

    /// `bytes()` and `deep()` give the colour of the images under the pixel, as far as it has any.
    template <class Bytes, class Deep>
    LIGHTWELL_PORTABLE void put(std::int64_t x, std::int64_t y, bool is_nan, const Bytes& bytes,
                                const Deep& deep) const {
        const Raster& cells = painting.raster;
        const auto share = static_cast<float>(kernel::load_value(
            painting.element(x, y) + cells.channels * cells.channel_stride, cells.dtype));
        if (is_nan || share <= 0) {
            const Pixel plain = is_nan ? painting.nan_color : pad_color;
            painting.canvas.is_deep() ? painting.put(x, y, DeepColor::of_bytes(plain))
                                      : painting.put(x, y, plain);
        } else if (painting.canvas.is_deep()) {
            painting.put(x, y, share < 1 ? padded(deep(), share) : deep());
        } else {
            const Pixel own = bytes();
            painting.put(x, y, share < 1 ? padded(DeepColor::of_bytes(own), share).bytes() : own);
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColor padded(const DeepColor& color, float share) const {
        const DeepColor pad = DeepColor::of_bytes(pad_color);
        const float of_pad = pad.levels[3] * (1 - share);
        const float alpha = color.levels[3] * share + of_pad;
        DeepColor mixed = color.towards(pad, alpha > 0 ? of_pad / alpha : 0);
        mixed.levels[3] = DeepColor::level(alpha);
        return mixed;
    }
};

/// One channel, through a colormap.
struct ShadeMosaicField : MosaicShading {
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColors prepare() const { return DeepColors(scale); }

    LIGHTWELL_PORTABLE void operator()(const DeepColors& colors, std::int64_t x,
                                       std::int64_t y) const {
        const double value = painting.sample<1, false>(x, y)[0];
        const int index = colors.index(value);
        put(
            x, y, index == scale.count, [&] { return scale.table[index]; },
            [&] { return colors.of(value, index); });
    }
};

/// Grey or colours.
struct ShadeMosaicColors : MosaicShading {
    ByteScale color;
    ByteScale alpha;
    bool normalizes;  ///< Every channel is first taken from the scale's limits to 0 and 1.
    bool is_bgr;

    [[nodiscard]] LIGHTWELL_PORTABLE Extremes<double> prepare() const { return scale.limits(); }

    LIGHTWELL_PORTABLE void operator()(const Extremes<double>& limits, std::int64_t x,
                                       std::int64_t y) const {
        Painting::Channels values = painting.sample<4, false>(x, y);
        bool is_nan = false;
        for (double& value : values) {
            is_nan = is_nan || std::isnan(value);
            value = normalizes ? normalized(value, limits) : value;
        }
        const bool is_grey = painting.raster.channels == 1;
        const bool has_alpha = painting.raster.channels == 4;
        const double red = is_bgr && !is_grey ? values[2] : values[0];
        const double green = is_grey ? values[0] : values[1];
        const double blue = is_bgr || is_grey ? values[0] : values[2];
        const auto bytes = [&] {
            return pack(color(red), color(green), color(blue), has_alpha ? alpha(values[3]) : 255);
        };
        const auto deep = [&] {
            return DeepColor{color.fraction(red), color.fraction(green), color.fraction(blue),
                             has_alpha ? alpha.fraction(values[3]) : 1};
        };
        put(x, y, is_nan, bytes, deep);
    }

private:
    /// It rounds as arithmetic in the cells' type would. Halves do not overflow.
    [[nodiscard]] LIGHTWELL_PORTABLE double normalized(double value,
                                                       const Extremes<double>& limits) const {
        const Precision precision =
            painting.raster.dtype == DType::float32 ? Precision::float32 : Precision::float64;
        const double span = rounded_to(precision, limits.high / 2 - limits.low / 2);
        const double offset = rounded_to(precision, value / 2 - limits.low / 2);
        return span > 0 ? rounded_to(precision, offset / span) : 0;
    }
};

}  // namespace lightwell::plot
