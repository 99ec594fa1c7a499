#pragma once

#include <memory>
#include <optional>

#include <lightwell/plot/scatter_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class ScatterLayer;
}

/// A handle to a scatter plot in a `Figure`. A call that throws changes nothing.
class Scatter : public Layer {
public:
    /// Each shows other points, in any number, in place of all the arrays given before. It does not
    /// wait: a snapshot is copied on the arrays' device, queued on their streams.
    void update(const ArrayView& x, const ArrayView& y);
    void update(const ArrayView& xy);
    /// A template, so that braces which describe one array choose the overload above.
    template <class = void>
    void update(const Points& points) {
        update_points(points);
    }

    void set_colormap(const Colormap& colormap);
    /// An empty limit follows the values, or the counts. Classes have no range, and it throws
    /// `invalid_argument` for them.
    void set_range(std::optional<double> vmin, std::optional<double> vmax);

private:
    friend class Axes;
    explicit Scatter(std::shared_ptr<plot::ScatterLayer> layer);
    void update_points(const Points& points);

    std::shared_ptr<plot::ScatterLayer> layer_;
};

}  // namespace lightwell
