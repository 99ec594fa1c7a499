#pragma once

#include "plot/data/uploader.hpp"
#include "plot/layers/image/grid_cells.hpp"
#include "plot/xy/field_frame.hpp"

namespace lightwell::plot {

/// Where one axis of an image lies in a view.
struct GridAxisLayout {
    std::shared_ptr<const GridAxis> given;  ///< Null for an even axis.
    Interval even{};
    Interval limits{};  ///< From the left, or from the top.
    AxisScale scale{};
    int pixels = 0;
    bool interpolates = false;

    friend bool operator==(const GridAxisLayout&, const GridAxisLayout&) = default;
};

/// The same for both, of an image whose elements are not evenly spaced in the frame.
struct GridLayout {
    GridAxisLayout x;
    GridAxisLayout y;

    /// Empty if they are evenly spaced. `edges` serve where there are no coordinates.
    [[nodiscard]] static std::optional<GridLayout> of(const GridAxes& axes, const Limits& edges,
                                                      const Viewport& viewport,
                                                      Interpolation interpolation);

    /// It downloads coordinates that are on a GPU.
    [[nodiscard]] std::optional<FieldFrame::Index> element_at(const core::Queue& queue,
                                                              const Raster& array, Point at) const;

    friend bool operator==(const GridLayout&, const GridLayout&) = default;
};

/// Where limits that follow the data will be with the `next` coordinates, if they are now the ends
/// of the `old` ones. It knows that only for the host's, and else leaves them. It needs no lock.
[[nodiscard]] Interval limits_following(Interval limits, const std::optional<GridEnds>& old,
                                        const GridAxis* next);

/// An even image's extent, with coordinates in place of its edges where it has any.
[[nodiscard]] Extent grid_extent(Extent extent, const GridAxes& axes);

/// The cells of one axis, on the device.
class GridAxisCells {
public:
    /// For `count` elements, which are `others` deep. With `picks`, each cell is one of them.
    void update(const core::Queue& queue, const GridAxisLayout& layout, std::int64_t count,
                std::int64_t others, bool picks);

    [[nodiscard]] const GridCells& get() const { return cells_; }
    /// Whether the pixel shows just one element. It waits.
    [[nodiscard]] bool is_one_element(const core::Queue& queue, int pixel) const;

private:
    [[nodiscard]] const GridEnds* edges_on(const core::Queue& queue,
                                           const std::shared_ptr<const GridAxis>& given);

    GridCells cells_;
    core::WorkMemory tables_;
    Cached<std::tuple<GridAxisLayout, std::int64_t, std::int64_t, bool, core::CudaContext>> made_;
    Uploader uploader_;
    core::WorkMemory uploaded_edges_;
    Cached<std::pair<std::shared_ptr<const GridAxis>, core::CudaContext>> uploaded_;
};

}  // namespace lightwell::plot
