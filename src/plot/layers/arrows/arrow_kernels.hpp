#pragma once

#include <cmath>

#include "plot/color/color_scale.hpp"
#include "plot/data/raster.hpp"
#include "plot/reduce/axis_map.hpp"
#include "plot/reduce/magnitude.hpp"
#include "plot/xy/coordinates.hpp"

namespace lightwell::plot {

/// Where the arrows' centres lie along one axis of a canvas, in pixels.
struct ArrowAxis {
    double first;
    double pitch;  ///< Negative if they run backwards.
    int count;

    [[nodiscard]] LIGHTWELL_PORTABLE double centre(int index) const {
        return first + pitch * index;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE int nearest(double pixel) const {
        const double place = (pixel - first) / pitch + 0.5;
        return place > 0 ? static_cast<int>(place < count ? place : count - 1) : 0;
    }
};

/// In pixels, about its centre.
struct Arrow {
    float along_x;
    float along_y;
    float half_length;
    float half_width;
    float head_length;
    float radius;  ///< Nothing is drawn this far from the centre, or further.
    Pixel color;

    /// How much of the pixel at an offset from the centre it covers, from 0 to 1.
    [[nodiscard]] LIGHTWELL_PORTABLE float coverage(float x, float y) const {
        // The sine and cosine of half the angle at the tip.
        constexpr float sine = 0.3714F;
        constexpr float cosine = 0.9285F;
        if (head_length == 0) {
            return inside(half_width - std::sqrt(x * x + y * y));
        }
        const float along = x * along_x + y * along_y;
        const float aside = std::abs(x * along_y - y * along_x);
        const float to_tip = half_length - along;
        const float in_head = inside(head_length - to_tip);
        const float head =
            inside(to_tip * sine - aside * cosine) - inside(-to_tip * sine - aside * cosine);
        const float shaft = inside(half_width - aside) - inside(-half_width - aside);
        return in_head * (head > 0 ? head : 0) +
               (1 - in_head) * shaft * inside(along + half_length);
    }

private:
    /// The part of a pixel that is within an edge, when its centre is this far within.
    LIGHTWELL_PORTABLE static float inside(float depth) {
        return depth > -0.5F ? (depth < 0.5F ? depth + 0.5F : 1) : 0;
    }
};

/// Finds each cell's vector, and the range of their magnitudes.
struct MeasureArrows {
    Raster u;
    Raster v;
    AxisMap across;
    AxisMap down;
    Raster mean_u;
    Raster mean_v;
    Point* vectors;
    SharedRange* range;

    struct Partial : Extremes<double> {
        LIGHTWELL_PORTABLE void merge(const Partial& other) { widen(other.low, other.high); }
    };

    LIGHTWELL_PORTABLE void add(Partial& magnitudes, std::int64_t x, std::int64_t y) const {
        Point mean{value_at(mean_u, y, x), value_at(mean_v, y, x)};
        if (!is_finite(mean)) {
            mean = mean_of_finite(across.cell(static_cast<int>(x)), down.cell(static_cast<int>(y)));
        }
        vectors[y * across.count() + x] = mean;
        magnitudes.add<true>(magnitude(mean.x, mean.y));
    }

    LIGHTWELL_PORTABLE void publish(const Partial& magnitudes) const { range->include(magnitudes); }

private:
    static constexpr int most_samples = 16;  ///< Along each side of a cell.

    LIGHTWELL_PORTABLE static bool is_finite(Point vector) {
        return std::isfinite(vector.x) && std::isfinite(vector.y);
    }

    LIGHTWELL_PORTABLE static int samples_in(Cell cell) {
        const Fixed elements = (cell.end - cell.begin + fixed_one / 2) >> fixed_bits;
        return elements < most_samples ? static_cast<int>(elements) : most_samples;
    }

    /// Somewhere in its share of the cell, since a regular lattice can hit only a pattern's NaNs.
    LIGHTWELL_PORTABLE static std::int64_t sample(Cell cell, int index, std::uint32_t jitter) {
        const Fixed step = (cell.end - cell.begin) / samples_in(cell);
        return (cell.begin + step * index + (step >> 16) * (jitter >> 16)) >> fixed_bits;
    }

    /// NaN unless most of the cell is finite, so that a masked region keeps its outline.
    [[nodiscard]] LIGHTWELL_PORTABLE Point mean_of_finite(Cell columns, Cell rows) const {
        // A power of two that keeps the sum finite.
        constexpr double weight = 1.0 / (most_samples * most_samples);
        Point sum{};
        int count = 0;
        for (int j = 0; j < samples_in(rows); ++j) {
            for (int i = 0; i < samples_in(columns); ++i) {
                // Multiples of these two fractions of 2^32 fill a square evenly.
                const auto number = static_cast<std::uint32_t>(j * (most_samples + 1) + i + 1);
                const std::int64_t row = sample(rows, j, number * 0xC13FA9A9U);
                const std::int64_t column = sample(columns, i, number * 0x91E10DA5U);
                const Point vector{value_at(u, row, column), value_at(v, row, column)};
                if (is_finite(vector)) {
                    sum = {sum.x + vector.x * weight, sum.y + vector.y * weight};
                    ++count;
                }
            }
        }
        constexpr double none = std::numeric_limits<double>::quiet_NaN();
        return 2 * count > samples_in(rows) * samples_in(columns)
                   ? Point{sum.x / (count * weight), sum.y / (count * weight)}
                   : Point{none, none};
    }
};

struct ShapeArrows {
    const Point* vectors;
    const SharedRange* range;
    /// Pixels rightward for a unit of x and downward for one of y, up to a common factor.
    double gain_x;
    double gain_y;
    double scale;  ///< The magnitude that has `length`; 0 for the greatest.
    double length;
    double longest;
    double width;
    ColorScale colors;  ///< With no table, every arrow has `color`.
    Pixel color;
    unsigned opacity;
    Arrow* arrows;

    LIGHTWELL_PORTABLE void operator()(std::int64_t cell, std::int64_t /*row*/) const {
        arrows[cell] = shape(vectors[cell].x, vectors[cell].y);
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE Arrow shape(double u, double v) const {
        const double size = magnitude(u, v);
        if (!std::isfinite(size)) {
            return {};
        }
        const Pixel paint = with_coverage(
            colors.table != nullptr ? colors.color(colors.normalizer().index(size)) : color,
            opacity);
        const double full = scale > 0 ? scale : range->get().high;
        const double drawn = size > 0 ? fmin(size / full * length, longest) : 0;
        const double x = size > 0 ? u / size * gain_x : 0;
        const double y = size > 0 ? v / size * gain_y : 0;
        const double norm = magnitude(x, y);
        // A short arrow shrinks as a whole, and one too short to show its direction is a dot.
        const double head = fmin(2 + 3.5 * width, 0.5 * drawn);
        const double shaft = fmin(width, 0.3 * head);
        const bool is_dot = drawn < fmin(2 * width, length / 4) || !(norm > 0);
        const auto single = [](double value) { return static_cast<float>(value); };
        if (is_dot) {
            const double radius = fmin(width, length / 8) / 2;
            return {0, 0, 0, single(radius), 0, single(radius + 1), paint};
        }
        return {single(x / norm),
                single(y / norm),
                single(drawn / 2),
                single(shaft / 2),
                single(head),
                single(drawn / 2 + 1),
                paint};
    }
};

/// Each pixel gathers from the arrows near it, so that overlaps come out the same on every run.
struct PaintArrows {
    Canvas canvas;
    ArrowAxis across;
    ArrowAxis down;
    int reach;  ///< How many cells beyond its own an arrow can enter.
    const Arrow* arrows;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const double centre_x = static_cast<double>(x) + 0.5;
        const double centre_y = static_cast<double>(y) + 0.5;
        const int own_row = down.nearest(centre_y);
        const int own_column = across.nearest(centre_x);
        for (int row = own_row - reach; row <= own_row + reach; ++row) {
            for (int column = own_column - reach; column <= own_column + reach; ++column) {
                if (row < 0 || row >= down.count || column < 0 || column >= across.count) {
                    continue;
                }
                const Arrow& arrow = arrows[row * across.count + column];
                const auto right = static_cast<float>(centre_x - across.centre(column));
                const auto below = static_cast<float>(centre_y - down.centre(row));
                if (right * right + below * below < arrow.radius * arrow.radius) {
                    const float level = arrow.coverage(right, below) * 255 + 0.5F;
                    canvas.blend(x, y, with_coverage(arrow.color, static_cast<unsigned>(level)));
                }
            }
        }
    }
};

}  // namespace lightwell::plot
