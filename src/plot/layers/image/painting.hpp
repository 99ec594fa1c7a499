#pragma once

#include <array>
#include <cmath>

#include "kernel/elements.hpp"
#include "plot/canvas/deep_canvas.hpp"
#include "plot/data/mask.hpp"
#include "plot/data/raster.hpp"
#include "plot/reduce/axis_map.hpp"

namespace lightwell::plot {

/// Lays `raster`, the user's array or its aggregate, over the pixels of `canvas`.
struct Painting {
    using Channels = std::array<double, 4>;

    Raster raster;
    AxisMap x;
    AxisMap y;
    DeepCanvas canvas;
    bool replaces = false;  ///< Else it blends with what the canvas holds.
    bool interpolates_x = false;
    bool interpolates_y = false;
    bool is_weighted_by_alpha = false;  ///< The raster's colours are multiplied by their alpha.
    Pixel nan_color = 0;
    Pixel mask_color = 0;
    float opacity = 1;  ///< A factor on the alpha of every colour.

    [[nodiscard]] LIGHTWELL_PORTABLE bool interpolates() const {
        return interpolates_x || interpolates_y;
    }

    /// The element under a pixel's centre.
    [[nodiscard]] LIGHTWELL_PORTABLE const std::byte* element(std::int64_t px,
                                                              std::int64_t py) const {
        return raster.at(y.nearest(static_cast<int>(py)), x.nearest(static_cast<int>(px)));
    }

    /// The values at a pixel's centre, of a raster with at most `Count` channels. An element that
    /// is not finite keeps exactly its own square, and lends nothing to its neighbours.
    template <int Count, bool MayInterpolate = true>
    [[nodiscard]] LIGHTWELL_PORTABLE Channels sample(std::int64_t px, std::int64_t py) const {
        Channels own = load<Count>(element(px, py));
        if (!MayInterpolate || !interpolates() || !is_finite(own)) {
            return own;
        }
        const Between across(x, px, raster.columns, interpolates_x);
        const Between down(y, py, raster.rows, interpolates_y);
        // Adding up differences leaves a flat region exactly as it is. Halves do not overflow.
        Channels change{};
        double total = 0;
        for (int corner = 0; corner < 4; ++corner) {
            const int row = corner / 2;
            const int column = corner % 2;
            const Channels other = load<Count>(raster.at(down.index(row), across.index(column)));
            const double area = down.weight(row) * across.weight(column);
            if (is_finite(other)) {
                total += area;
                for (int channel = 0; channel < Count; ++channel) {
                    change[channel] += (other[channel] / 2 - own[channel] / 2) * area;
                }
            }
        }
        for (int channel = 0; channel < Count; ++channel) {
            const double half = change[channel] / total;
            own[channel] = own[channel] + half + half;
        }
        return own;
    }

    /// For a pixel that has no value.
    [[nodiscard]] LIGHTWELL_PORTABLE Pixel missing_color(std::int64_t px, std::int64_t py) const {
        return is_masked_at(raster, element(px, py)) ? mask_color : nan_color;
    }

    /// Whether `sample` gives colours multiplied by alpha, so that a transparent one lends none.
    [[nodiscard]] LIGHTWELL_PORTABLE bool samples_are_weighted() const {
        return is_weighted_by_alpha || (raster.channels == 4 && interpolates());
    }

    LIGHTWELL_PORTABLE void put(std::int64_t px, std::int64_t py, Pixel pixel) const {
        if (opacity < 1) {
            pixel = with_coverage(pixel, static_cast<unsigned>(lroundf(opacity * 255)));
        }
        if (replaces) {
            canvas.bytes.at(px, py) = pixel;
        } else {
            canvas.bytes.blend(px, py, pixel);
        }
    }

    /// Only if the canvas `is_deep`.
    LIGHTWELL_PORTABLE void put(std::int64_t px, std::int64_t py, DeepColor color) const {
        color.levels[3] *= opacity;
        replaces ? canvas.set(px, py, color) : canvas.blend(px, py, color);
    }

private:
    /// The two elements along an axis whose centres enclose a pixel's.
    struct Between {
        std::int64_t first;
        std::int64_t last;
        double fraction;

        LIGHTWELL_PORTABLE Between(const AxisMap& map, std::int64_t pixel, std::int64_t count,
                                   bool interpolates) {
            const Fixed centre = map.centre(static_cast<int>(pixel));
            const Fixed place = interpolates ? centre - fixed_one / 2 : centre & -fixed_one;
            first = place < 0 ? 0 : place >> fixed_bits;
            last = place < 0 || first + 1 == count ? first : first + 1;
            fraction = static_cast<double>(place & (fixed_one - 1)) / fixed_one;
        }

        [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t index(int side) const {
            return side == 0 ? first : last;
        }
        [[nodiscard]] LIGHTWELL_PORTABLE double weight(int side) const {
            return side == 0 ? 1 - fraction : fraction;
        }
    };

    template <int Count>
    [[nodiscard]] LIGHTWELL_PORTABLE Channels load(const std::byte* address) const {
        Channels values{};
        kernel::visit_dtype(raster.dtype, [&](auto type) {
            for (int channel = 0; channel < Count && channel < raster.channels; ++channel) {
                values[channel] = kernel::to_value(
                    kernel::load<decltype(type)>(address + channel * raster.channel_stride));
            }
        });
        if (Count == 4 && samples_are_weighted() && !is_weighted_by_alpha) {
            for (int channel = 0; channel < 3; ++channel) {
                values[channel] *= values[3];
            }
        }
        return values;
    }

    LIGHTWELL_PORTABLE static bool is_finite(const Channels& values) {
        return values[0] * 0 + values[1] * 0 + values[2] * 0 + values[3] * 0 == 0;
    }
};

}  // namespace lightwell::plot
