#include "plot/xy/field_frame.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "plot/xy/auto_limits.hpp"

namespace lightwell::plot {

FieldFrame::FieldFrame(const std::optional<ImageExtent>& extent, Origin origin)
    : extent_(extent), origin_(origin) {
    if (extent && !(is_usable({extent->left, extent->right}, AxisScale::linear) &&
                    is_usable({extent->bottom, extent->top}, AxisScale::linear))) {
        core::fail(ErrorKind::invalid_argument,
                   "an extent needs a finite width and height that are not zero, and its left, "
                   "right, bottom and top are {}, {}, {} and {}",
                   extent->left, extent->right, extent->bottom, extent->top);
    }
}

Limits FieldFrame::edges(const Raster& raster) const {
    if (extent_) {
        return {{extent_->left, extent_->right},
                origin_ == Origin::upper ? Interval{extent_->top, extent_->bottom}
                                         : Interval{extent_->bottom, extent_->top}};
    }
    const auto around = [](std::int64_t count) {
        return Interval{-0.5, static_cast<double>(std::max<std::int64_t>(count, 1)) - 0.5};
    };
    return {around(raster.columns), around(raster.rows)};
}

Extent FieldFrame::extent(const Raster& raster) const {
    const auto [x, y] = edges(raster);
    return {.x = x,
            .y = origin_ == Origin::upper ? Interval{y.to, y.from} : y,
            .resolution = Dims{raster.columns, raster.rows},
            .counts_x = !extent_,
            .counts_y = !extent_};
}

std::optional<FieldFrame::Index> FieldFrame::element_at(const Raster& raster, Point at) const {
    const auto index = [](double value, Interval edges, std::int64_t count) {
        const double pitch = (edges.to - edges.from) / static_cast<double>(count);
        const double place = std::floor((value - edges.from) / pitch);
        const bool is_within = place >= 0 && place < static_cast<double>(count);
        return is_within ? static_cast<std::int64_t>(place) : -1;
    };
    if (raster.empty()) {
        return std::nullopt;
    }
    const auto [x, y] = edges(raster);
    const Index found{index(at.y, y, raster.rows), index(at.x, x, raster.columns)};
    return found.row >= 0 && found.column >= 0 ? std::optional(found) : std::nullopt;
}

}  // namespace lightwell::plot
