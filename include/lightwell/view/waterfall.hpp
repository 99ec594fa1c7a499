#pragma once

#include <memory>
#include <optional>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/waterfall_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class WaterfallLayer;
}

/// A handle to an image that rolls in a `Figure`. A call that throws changes nothing.
class Waterfall : public Layer {
public:
    /// Adds a row of shape (W,), or rows of shape (N, W), as `Curve::append` adds points. The first
    /// call fixes W, and whether values are kept as float32 or float64. Throws `invalid_argument`
    /// for another shape or a second GPU, `too_large` past the limit, and `out_of_memory`.
    void append(const ArrayView& rows);

    void set_colormap(const Colormap& colormap);
    /// An empty end follows the data. Throws `invalid_argument` for ends that do not suit the norm.
    void set_range(std::optional<double> vmin, std::optional<double> vmax);

private:
    friend class Axes;
    explicit Waterfall(std::shared_ptr<plot::WaterfallLayer> layer);

    std::shared_ptr<plot::WaterfallLayer> layer_;
};

}  // namespace lightwell
