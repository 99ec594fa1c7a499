#pragma once

#include <array>
#include <cmath>

#include <lightwell/plot/boxes_options.hpp>

#include "plot/reduce/turns.hpp"
#include "plot/xy/detection_layer.hpp"
#include "plot/xy/place_bounds.hpp"

namespace lightwell::plot {

using BoxCorners = std::array<Point, 4>;

LIGHTWELL_PORTABLE constexpr int numbers_in_box(BoxFormat format) {
    const bool has_angle = format == BoxFormat::xywhr || format == BoxFormat::cxcywhr;
    return format == BoxFormat::xyxyxyxy ? 8 : (has_angle ? 5 : 4);
}

/// The user's arrays: which boxes they show, and where in data coordinates.
struct BoxArrays {
    /// Each is one row, or empty if it was not given. A box's numbers are its channels.
    Raster boxes;
    Raster classes;
    Raster scores;
    Raster count;

    BoxFormat format;
    bool has_threshold;
    double threshold;
    DetectionUnits units;

    /// Returns whether the box is drawn, and gives its corners.
    LIGHTWELL_PORTABLE bool find(std::int64_t index, BoxCorners& corners) const {
        if ((count.columns > 0 && static_cast<double>(index) >= value_at(count, 0, 0)) ||
            (classes.columns > 0 && !(value_at(classes, 0, index) >= 0)) ||
            (has_threshold && scores.columns > 0 && !(value_at(scores, 0, index) >= threshold))) {
            return false;
        }
        std::array<double, 8> numbers{};
        bool is_finite = true;
        for (int at = 0; at < 8; ++at) {
            numbers[at] = at < boxes.channels ? value_at(boxes, 0, index, at) : 0;
            is_finite = is_finite && std::isfinite(numbers[at]);
        }
        corners = in_pixels(numbers);
        bool is_point = true;
        for (Point& corner : corners) {
            corner = units.to_data(corner);
            is_point = is_point && corner == corners[0];
        }
        return is_finite && !is_point;
    }

    template <class Visit>
    LIGHTWELL_PORTABLE void for_each_place(std::int64_t index, std::int64_t /*y*/,
                                           const Visit& visit) const {
        if (BoxCorners corners; find(index, corners)) {
            for (const Point& corner : corners) {
                visit(corner);
            }
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE BoxCorners
    in_pixels(const std::array<double, 8>& numbers) const {
        const Point first = units.to_pixels(numbers[0], numbers[1]);
        const Point second = units.to_pixels(numbers[2], numbers[3]);
        if (format == BoxFormat::xyxy) {
            return {first, {second.x, first.y}, second, {first.x, second.y}};
        }
        if (format == BoxFormat::xyxyxyxy) {
            return {first, second, units.to_pixels(numbers[4], numbers[5]),
                    units.to_pixels(numbers[6], numbers[7])};
        }
        const bool has_angle = boxes.channels == 5;
        const double turns = numbers[4] / 360;
        const Direction along =
            has_angle ? direction_at(static_cast<float>(turns - rint(turns))) : Direction{1, 0};
        // A turned side that is far longer would round the other away.
        const double most = has_angle ? 1e9 : 1e300;
        const Point size{fmin(fmax(second.x, -most), most), fmin(fmax(second.y, -most), most)};
        const double back = format == BoxFormat::cxcywh || format == BoxFormat::cxcywhr ? 0.5 : 0;
        const auto corner = [&](double across, double down) {
            const double x = (across - back) * size.x;
            const double y = (down - back) * size.y;
            return Point{first.x + x * along.x + y * along.y, first.y - x * along.y + y * along.x};
        };
        return {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
    }
};

using FindBoxBounds = FindPlaceBounds<BoxArrays>;

}  // namespace lightwell::plot
