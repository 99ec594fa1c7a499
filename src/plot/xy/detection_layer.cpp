#include "plot/xy/detection_layer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/errors.hpp"
#include "plot/xy/undigested.hpp"

namespace lightwell::plot {

double threshold_for(const Raster& scores, double threshold) {
    const bool is_narrow = scores.dtype == DType::float32 && std::abs(threshold) < 1e38;
    return is_narrow ? static_cast<float>(threshold) : threshold;
}

Digesting DetectionLayer::digesting(const Plan& /*plan*/) const {
    return keep_whole;
}

DetectionUnits DetectionLayer::units(bool normalized) const {
    const Interval alone = normalized ? Interval{0, 1} : Interval{-0.5, 0.5};
    const Backdrop image = backdrop().value_or(Backdrop{{alone, alone}, 1, 1});
    const Point size{static_cast<double>(std::max<std::int64_t>(image.columns, 1)),
                     static_cast<double>(std::max<std::int64_t>(image.rows, 1))};
    const auto& [x, y] = image.edges;
    return {.pixels = normalized ? size : Point{1, 1},
            .origin = {x.from, y.from},
            .pitch = {(x.to - x.from) / size.x, (y.to - y.from) / size.y}};
}

Extent DetectionLayer::extent_of_places(bool normalized) const {
    if (backdrop()) {
        return {};
    }
    if (normalized) {
        return {.x = Interval{0, 1}, .y = Interval{1, 0}};
    }
    // Edges that are not finite only say which way the axis runs.
    constexpr double endless = std::numeric_limits<double>::infinity();
    return {.y = Interval{endless, -endless}, .finds_x = true, .finds_y = true};
}

Rect DetectionLayer::clip() const {
    const Viewport& view = viewport();
    const std::optional<Backdrop> image = backdrop();
    if (!image) {
        return view.area;
    }
    if (!image->is_even) {
        return {};
    }
    const auto& [x, y] = image->edges;
    const auto whole = [](double pixel) {
        return static_cast<int>(std::floor(std::fmin(std::fmax(pixel, -1e8), 1e8) + 0.5));
    };
    const auto [left, right] =
        std::minmax({whole(view.pixel_x(x.from)), whole(view.pixel_x(x.to))});
    const auto [top, bottom] =
        std::minmax({whole(view.pixel_y(y.from)), whole(view.pixel_y(y.to))});
    const Rect part = view.area.intersection({left, top, right - left, bottom - top});
    return part.empty() ? Rect{} : part;
}

bool DetectionLayer::check_for_coordinates(const char* what) {
    const std::optional<Backdrop> image = backdrop();
    const bool has_coordinates = image && !image->is_even;
    if (!std::exchange(had_coordinates_, has_coordinates) && has_coordinates) {
        core::warn(fmt::format(
            "{} are not drawn over an image with coordinates; give it an extent instead", what));
    }
    return has_coordinates;
}

}  // namespace lightwell::plot
