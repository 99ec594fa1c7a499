#pragma once

#include <optional>
#include <string>

#include "plot/layer.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// What the host knows of the room that a layer needs.
struct Extent {
    /// Edges that automatic limits meet with no margin; both may be the same, as for the foot of
    /// bars. The first layer to give them decides which way the axis runs.
    std::optional<Interval> x{};
    std::optional<Interval> y{};
    /// `find_bounds` has something to add to that axis, which then gets a margin, unless bare.
    bool finds_x = false;
    bool finds_y = false;
    /// Columns and rows of an image, which make the aspect equal and size a bare figure.
    std::optional<Dims> resolution{};
    /// The axis counts elements, so its ticks are whole numbers.
    bool counts_x = false;
    bool counts_y = false;
};

/// A layer on a pair of axes.
class Layer2d : public Layer {
public:
    using Layer::Layer;

    [[nodiscard]] virtual Extent extent() const = 0;

    /// Throws `invalid_argument` if the layer cannot be drawn on such axes.
    virtual void check_scales(Scales /*scales*/) const {}

    /// Widens `bounds` by what the layer would draw: finite values, and on a log axis positive.
    /// It is called only when a limit follows the data and that may have changed.
    virtual void find_bounds(const core::Queue& /*queue*/, Scales /*scales*/,
                             SharedBounds* /*bounds*/) {}

    /// Whether `shade` sets every pixel of the viewport, whatever was there.
    [[nodiscard]] virtual bool covers(const Surface& /*surface*/) const { return false; }

    /// The exact data at a point, as text; empty if there is none. It may `core::download` a few
    /// elements.
    [[nodiscard]] virtual std::string probe(const core::Queue& /*queue*/, Point /*at*/) const {
        return {};
    }

    /// Where it draws from now on.
    void set_viewport(const Viewport& viewport) { viewport_ = viewport; }

protected:
    /// While it draws, the area is never empty, and it must keep within that.
    [[nodiscard]] const Viewport& viewport() const { return viewport_; }

private:
    Viewport viewport_{};
};

}  // namespace lightwell::plot
