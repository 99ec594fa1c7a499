#pragma once

#include <optional>

#include <lightwell/plot/image_options.hpp>

#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// Where the elements of a field lie in data coordinates.
class FieldFrame {
public:
    struct Index {
        std::int64_t row;
        std::int64_t column;
    };

    /// Throws `invalid_argument` for an extent that no axes can show.
    FieldFrame(const std::optional<ImageExtent>& extent, Origin origin);

    /// From the outer edge of the first column, and of the first row, to that of the last.
    [[nodiscard]] Limits edges(const Raster& raster) const;
    [[nodiscard]] Backdrop backdrop(const Raster& raster) const {
        return {edges(raster), raster.columns, raster.rows};
    }
    [[nodiscard]] Extent extent(const Raster& raster) const;
    [[nodiscard]] std::optional<Index> element_at(const Raster& raster, Point at) const;

private:
    std::optional<ImageExtent> extent_;
    Origin origin_;
};

}  // namespace lightwell::plot
