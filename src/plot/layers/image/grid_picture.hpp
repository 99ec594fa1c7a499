#pragma once

#include <functional>

#include <lightwell/plot/size.hpp>

#include "plot/data/zeroed.hpp"
#include "plot/layers/image/grid_layout.hpp"
#include "plot/layers/image/image_reducer.hpp"

namespace lightwell::plot {

/// The aggregate of an image on uneven or log axes: a value for each pixel of the view.
class GridPicture {
public:
    /// The view has pixels, and the array elements. A circular mean needs the `range` that was
    /// found, unless both ends were given.
    void reduce(const core::Queue& queue, const Raster& array, const GridLayout& layout,
                const ImageOptions& options, const SharedRange* range);
    /// Roughly, from an even aggregate of the whole array.
    void pick(const core::Queue& queue, const Tile& overview, const GridLayout& layout);
    void forget() { made_for_.reset(); }

    /// Whether it gives the very pixels that the array would.
    [[nodiscard]] bool serves(const GridLayout& layout, const Shrinking& shrinking) const {
        return made_for_ == std::pair(layout, shrinking);
    }
    [[nodiscard]] const Tile& tile() const { return tile_; }

    /// `paint` covers the whole view. Only the device knows where the image ends, so what lies
    /// beyond that is set aside in `spare`, and put back.
    void paint_within(const core::Queue& queue, const DeepCanvas& view, core::WorkMemory& spare,
                      const std::function<void()>& paint) const;

    /// The one element that a pixel of the view shows, as text; else empty. It waits.
    [[nodiscard]] std::string element_text_at(const core::Queue& queue, Point pixel) const;

private:
    struct Pass {
        Reduction reduction = Reduction::mean;
        bool weighs_by_alpha = false;
        bool of_magnitude = false;
        Mending mending{Spoilt::mended};
    };

    void lay_out(const core::Queue& queue, const Raster& array, const GridLayout& layout,
                 bool picks);
    [[nodiscard]] Raster run(const core::Queue& queue, const Raster& array, const Pass& pass,
                             core::WorkMemory& pixels);
    template <class Value>
    [[nodiscard]] Raster run_as(const core::Queue& queue, const Raster& array, const Pass& pass,
                                core::WorkMemory& pixels);

    Size size_;
    GridAxisCells across_;
    GridAxisCells down_;
    Zeroed<std::uint32_t> spoilt_;
    core::WorkMemory pieces_;
    core::WorkMemory cells_;
    core::WorkMemory values_;
    core::WorkMemory magnitudes_;
    Tile tile_;
    std::optional<std::pair<GridLayout, Shrinking>> made_for_;
};

}  // namespace lightwell::plot
