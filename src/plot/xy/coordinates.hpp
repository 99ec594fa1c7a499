#pragma once

#include <cmath>
#include <optional>

#include "kernel/elements.hpp"
#include "plot/xy/layer2d.hpp"

// What points and lines have in common: arrays of x and y.
namespace lightwell::plot {

/// An element of any type. The common types take the shortest way.
LIGHTWELL_PORTABLE double value_at(const Raster& raster, std::int64_t row, std::int64_t column,
                                   int channel = 0) {
    const std::byte* address = raster.at(row, column, channel);
    if (raster.dtype == DType::float32) {
        return kernel::load<float>(address);
    }
    return raster.dtype == DType::float64 ? kernel::load<double>(address)
                                          : kernel::load_value(address, raster.dtype);
}

/// Whether an axis has a place for the value.
LIGHTWELL_PORTABLE bool has_place(double value, AxisScale scale) {
    return std::isfinite(value) && (scale != AxisScale::log || value > 0);
}

/// Each row is a series, and each column a sample. Without an array, x is the sample's index.
struct Coordinates {
    Raster x;
    Raster y;

    [[nodiscard]] LIGHTWELL_PORTABLE bool has_x() const { return x.data != nullptr; }
    [[nodiscard]] LIGHTWELL_PORTABLE double x_at(std::int64_t series, std::int64_t sample) const {
        return has_x() ? value_at(x, series, sample) : static_cast<double>(sample);
    }
    [[nodiscard]] LIGHTWELL_PORTABLE Point at(std::int64_t series, std::int64_t sample) const {
        return {x_at(series, sample), value_at(y, series, sample)};
    }
};

/// Widens `bounds` by the points that have a place on both axes.
struct FindBounds {
    struct Partial {
        Extremes<double> x;
        Extremes<double> y;

        LIGHTWELL_PORTABLE void merge(const Partial& other) {
            x.widen(other.x.low, other.x.high);
            y.widen(other.y.low, other.y.high);
        }
    };

    Coordinates coordinates;
    Scales scales;
    SharedBounds* bounds;

    LIGHTWELL_PORTABLE void add(Partial& partial, std::int64_t sample, std::int64_t series) const {
        const Point point = coordinates.at(series, sample);
        if (has_place(point.x, scales.x) && has_place(point.y, scales.y)) {
            partial.merge({{point.x, point.x}, {point.y, point.y}});
        }
    }
    LIGHTWELL_PORTABLE void publish(const Partial& partial) const {
        bounds->x.include(partial.x);
        bounds->y.include(partial.y);
    }
};

/// Finds the point nearest to a pixel, within `reach`; of several, the last.
struct FindNearest {
    static constexpr int index_bits = 40;

    struct Partial {
        std::uint64_t key = 0;  ///< Closeness from 1 up, and below it the index.

        LIGHTWELL_PORTABLE void merge(const Partial& other) {
            key = other.key > key ? other.key : key;
        }
    };

    Coordinates coordinates;
    AxisTransform x;
    AxisTransform y;
    Point pixel;
    double reach;
    std::uint64_t* key;

    LIGHTWELL_PORTABLE void add(Partial& partial, std::int64_t sample, std::int64_t series) const {
        const Point point = coordinates.at(series, sample);
        const double across = (x(point.x) - pixel.x) / reach;
        const double up = (y(point.y) - pixel.y) / reach;
        const double closeness = 1 - across * across - up * up;
        if (closeness >= 0) {
            partial.merge({static_cast<std::uint64_t>(closeness * 0x1p23 + 1) << index_bits |
                           static_cast<std::uint64_t>(series * coordinates.y.columns + sample)});
        }
    }
    LIGHTWELL_PORTABLE void publish(const Partial& partial) const {
        kernel::atomic_max(key, partial.key);
    }
};

void widen_bounds(const core::Queue& queue, const Coordinates& coordinates, Scales scales,
                  SharedBounds* bounds);

struct MergeBounds {
    const SharedBounds* from;
    SharedBounds* into;

    LIGHTWELL_PORTABLE void operator()(std::int64_t /*x*/, std::int64_t /*y*/) const {
        into->x.include(from->x.get());
        into->y.include(from->y.get());
    }
};

/// The bounds of digested points, on the device.
class KeptBounds {
public:
    /// Finds them, if the plan has a use for them.
    void find(const core::Queue& queue, const Coordinates& coordinates, const Plan& plan);
    /// Widens `bounds`, and returns true, if they were found for these scales.
    bool widen(const core::Queue& queue, Scales scales, SharedBounds* bounds) const;

private:
    core::WorkMemory memory_;
    std::optional<Scales> scales_;
};

/// Finds the sample under the cursor, in the last frame.
class Picker {
public:
    struct Hit {
        std::int64_t series;
        std::int64_t sample;
    };

    void set_frame(const Viewport& viewport, const Style& style, double marker_pixels);
    /// It reads all the points, and waits.
    [[nodiscard]] std::optional<Hit> pick(const core::Queue& queue, const Coordinates& coordinates,
                                          Point at) const;

private:
    Viewport viewport_{};
    double reach_ = 0;
    mutable core::WorkMemory key_;
};

/// Throws `invalid_argument` unless it is from 0 to `most`.
void check_length(const char* name, double value, double most);

/// How many threads share each of `count` shapes: many for a few shapes, which must still fill a
/// GPU.
[[nodiscard]] int lanes_for(const core::Queue& queue, std::int64_t count, int most);

}  // namespace lightwell::plot
