#pragma once

#include "plot/scatter/density_kernels.hpp"
#include "plot/scatter/depth.hpp"
#include "plot/tint.hpp"

namespace lightwell::plot {

/// The colour of each marker.
struct MarkerColors {
    Raster array;  ///< Values, or colours by channel; with no rows, every marker has `color`.
    Pixel color = 0;
    float opacity = 1;
    ColorScale scale{};
    double byte_gain = 1;

    [[nodiscard]] LIGHTWELL_PORTABLE bool has_values() const {
        return array.rows > 0 && array.channels == 1;
    }

    /// Whether the colour scale, if there is one, has a place for the point.
    [[nodiscard]] LIGHTWELL_PORTABLE bool shows(std::int64_t index) const {
        if (!has_values()) {
            return true;
        }
        const double value = value_at(array, 0, index);
        return scale.spacing.norm == Norm::log ? value > 0 : !std::isnan(value);
    }

    LIGHTWELL_PORTABLE Pixel operator()(std::int64_t index) const {
        if (has_values()) {
            return scale.color(scale.normalizer().index(value_at(array, 0, index)));
        }
        Pixel pixel = array.channels == 4 ? 0 : pack(0, 0, 0, 255);
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
        for (int channel = 0; channel < array.channels; ++channel) {
            const double level = value_at(array, 0, index, channel) * byte_gain;
            if (std::isnan(level)) {
                return 0;
            }
            pixel |= Tint::byte(static_cast<float>(fmin(fmax(level, 0.0), 255.0))) << 8 * channel;
        }
        return pixel;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE float alpha(Pixel pixel) const {
        return static_cast<float>(alpha_of(pixel)) / 255 * opacity;
    }
};

struct FindValueRange : RangeReduction {
    Raster values;
    bool only_positive;

    LIGHTWELL_PORTABLE void add(Partial& partial, std::int64_t index, std::int64_t /*y*/) const {
        const double value = value_at(values, 0, index);
        if (value > 0 || !only_positive) {
            partial.add<true>(value);
        }
    }
};

/// What markers leave in each cell, as planes of integers that do not depend on their order.
/// A plane that a layer has no use for is null.
struct MarkerPlanes {
    static constexpr int stack_planes = 3;
    static constexpr int mix_planes = 4;

    std::int64_t cells = 0;
    float depth_unit = 0;
    /// The depth of all markers of one colour, or of the opaque ones among many colours.
    std::uint64_t* depth = nullptr;
    /// The topmost opaque markers, each as its index above a byte of coverage.
    std::uint64_t* stack = nullptr;
    /// For translucent markers of many colours: red, green and blue times depth, and depth.
    std::uint64_t* mix = nullptr;

    [[nodiscard]] LIGHTWELL_PORTABLE static bool is_solid(std::uint64_t key) {
        return (key & 0xFFU) == 255;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::uint64_t units(float alpha) const {
        return static_cast<std::uint32_t>(rintf(depth_of(alpha) * depth_unit));
    }

    LIGHTWELL_PORTABLE void deepen(std::int64_t cell, float alpha) const {
        if (kernel::peek(depth + cell) < static_cast<std::uint32_t>(opaque_depth * depth_unit)) {
            kernel::add_to(depth + cell, units(alpha));
        }
    }

    /// Sorts a marker into the stack. Anything under one that covers the cell may be dropped.
    LIGHTWELL_PORTABLE void push(std::int64_t cell, std::uint64_t key) const {
        const float coverage = static_cast<float>(key & 0xFFU) / 255;
        for (int level = 0; level < stack_planes && key != 0; ++level) {
            const std::uint64_t other = kernel::raise_to(stack + level * cells + cell, key);
            if (is_solid(other > key ? other : key)) {
                // A marker that covers the cell deepens it by itself.
                if (other > key && level == 0) {
                    return;
                }
                break;
            }
            key = other > key ? key : other;
        }
        deepen(cell, coverage);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool hides(std::int64_t cell, std::uint64_t key) const {
        for (int level = 0; stack != nullptr && level < stack_planes; ++level) {
            const std::uint64_t other = stack[level * cells + cell];
            if (other < key || is_solid(other)) {
                return other > key;
            }
        }
        return false;
    }

    LIGHTWELL_PORTABLE void stir(std::int64_t cell, Pixel color, float alpha) const {
        const std::uint64_t weight = units(alpha);
        for (int plane = 0; plane < mix_planes; ++plane) {
            kernel::add_to(mix + cell * mix_planes + plane,
                           plane < 3 ? weight * (color >> 8 * plane & 0xFFU) : weight);
        }
    }
};

enum class MarkerPass : std::uint8_t { one_color, opaque, translucent };

/// Its grid is (lane, point): the lanes of a point share its pixels.
struct StampMarkers {
    static constexpr double largest_diameter = 4096;

    Coordinates points;
    Raster sizes;
    double size;  ///< In pixels; with `sizes`, the pixels to one of theirs. 0 for one pixel.
    MarkerColors colors;
    MarkerPlanes planes;
    Bins bins;
    AxisTransform x;
    AxisTransform y;
    MarkerPass pass = MarkerPass::one_color;
    bool are_all_opaque = false;
    int lanes = 1;

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t turn) const {
        // From the top down, so that most markers find themselves hidden and write nothing.
        const std::int64_t index = points.y.columns - 1 - turn;
        const Point point = points.at(0, index);
        const Disc disc = size > 0 ? disc_at(point, index) : pixel_at(point);
        if (disc.columns <= 0 || disc.rows <= 0 || !colors.shows(index)) {
            return;
        }
        const bool needs_color = pass != MarkerPass::one_color && !are_all_opaque;
        const Pixel color = needs_color ? colors(index) : colors.color;
        const float alpha = colors.alpha(color);
        if (needs_color && (alpha == 1) != (pass == MarkerPass::opaque)) {
            return;
        }
        for (auto at = static_cast<int>(lane); at < disc.columns * disc.rows; at += lanes) {
            const int row = at / disc.columns;
            const int column = at - row * disc.columns;
            const unsigned coverage = disc.coverage(column, row);
            if (coverage == 0) {
                continue;
            }
            const int cell = (disc.bottom + row) * bins.x.count() + disc.left + column;
            const std::uint64_t key = static_cast<std::uint64_t>(index) << 8 | coverage;
            const float ink = alpha * (static_cast<float>(coverage) / 255);
            if (pass == MarkerPass::one_color) {
                planes.deepen(cell, ink);
            } else if (pass == MarkerPass::opaque) {
                planes.push(cell, key);
            } else if (!planes.hides(cell, key)) {
                planes.stir(cell, color, ink);
            }
        }
    }

private:
    /// The cells that a marker may touch, and its centre from that of the first.
    struct Disc {
        int left = 0;
        int bottom = 0;
        int columns = 0;
        int rows = 0;
        float x = 0;
        float y = 0;
        float reach = 1;
        float strength = 255;

        [[nodiscard]] LIGHTWELL_PORTABLE unsigned coverage(int column, int row) const {
            const float across = static_cast<float>(column) - x;
            const float up = static_cast<float>(row) - y;
            const float inside = reach - sqrtf(across * across + up * up);
            return Tint::byte((inside < 1 ? inside : 1) * strength);
        }
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Disc pixel_at(Point point) const {
        const int column = bins.x(point.x);
        const int row = bins.y(point.y);
        return column < 0 || row < 0 ? Disc{} : Disc{column, row, 1, 1};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Disc disc_at(Point point, std::int64_t index) const {
        const double wanted = sizes.rows > 0 ? value_at(sizes, 0, index) * size : size;
        const double diameter = wanted < largest_diameter ? wanted : largest_diameter;
        // A marker smaller than a pixel is a fainter one of a pixel.
        const double reach = (diameter > 1 ? diameter : 1) / 2 + 0.5;
        const Point centre{x(point.x) - 0.5, y(point.y) - 0.5};
        const Point last{bins.x.count() - 1.0, bins.y.count() - 1.0};
        if (!(wanted > 0 && std::isfinite(wanted) && centre.x > -reach && centre.y > -reach &&
              centre.x < last.x + reach && centre.y < last.y + reach)) {
            return {};
        }
        const auto left = static_cast<int>(centre.x >= reach ? centre.x - reach + 1 : 0);
        const auto bottom = static_cast<int>(centre.y >= reach ? centre.y - reach + 1 : 0);
        const auto right = static_cast<int>(centre.x + reach < last.x ? centre.x + reach : last.x);
        const auto top = static_cast<int>(centre.y + reach < last.y ? centre.y + reach : last.y);
        return {left,
                bottom,
                right - left + 1,
                top - bottom + 1,
                static_cast<float>(centre.x - left),
                static_cast<float>(centre.y - bottom),
                static_cast<float>(reach),
                static_cast<float>(diameter > 1 ? 255 : 255 * diameter * diameter)};
    }
};

struct ShadeMarkers {
    Canvas canvas;
    Bins bins;
    MarkerColors colors;
    MarkerPlanes planes;
    Counts counts;  ///< In place of the planes, for one colour and one pixel each.

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const int cell = bins.cell_at(x, y);
        if (counts.narrow != nullptr) {
            const auto count = static_cast<float>(counts[cell]);
            if (count > 0) {
                paint_plain(x, y, count * depth_of(colors.alpha(colors.color)));
            }
        } else if (colors.array.rows > 0) {
            mixed(cell).over(stacked(cell)).paint(canvas, x, y);
        } else if (planes.depth[cell] > 0) {
            paint_plain(x, y, static_cast<float>(planes.depth[cell]) / planes.depth_unit);
        }
    }

private:
    LIGHTWELL_PORTABLE void paint_plain(std::int64_t x, std::int64_t y, float depth) const {
        canvas.blend(x, y, (colors.color & 0xFFFFFFU) | Tint::byte(alpha_at(depth) * 255) << 24);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Tint stacked(std::int64_t cell) const {
        Tint tint;
        if (planes.stack == nullptr || planes.stack[cell] == 0) {
            return tint;
        }
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
        for (int level = 0; level < MarkerPlanes::stack_planes; ++level) {
            const std::uint64_t key = planes.stack[level * planes.cells + cell];
            if (key != 0) {
                tint = tint.over(Tint::of(colors(static_cast<std::int64_t>(key >> 8)),
                                          static_cast<float>(key & 0xFFU) / 255));
            }
            if (key == 0 || MarkerPlanes::is_solid(key)) {
                return tint;
            }
        }
        // Markers too deep for the stack still hide the background.
        return tint.with_alpha(
            alpha_at(static_cast<float>(planes.depth[cell]) / planes.depth_unit));
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Tint mixed(std::int64_t cell) const {
        if (planes.mix == nullptr) {
            return {};
        }
        const std::uint64_t* sums = planes.mix + cell * MarkerPlanes::mix_planes;
        const Tint sum{static_cast<float>(sums[0]), static_cast<float>(sums[1]),
                       static_cast<float>(sums[2]), static_cast<float>(sums[3])};
        return sums[3] == 0 ? Tint{} : sum.with_alpha(alpha_at(sum.alpha / planes.depth_unit));
    }
};

}  // namespace lightwell::plot
