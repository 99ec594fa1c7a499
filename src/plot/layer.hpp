#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "plot/canvas/canvas.hpp"
#include "plot/canvas/style.hpp"
#include "plot/color/color_mapping.hpp"
#include "plot/data/cached.hpp"
#include "plot/data/source.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// Where and how a layer draws. It must keep within `viewport.area`, which is never empty.
struct Surface {
    core::Queue queue;
    Canvas canvas;
    Viewport viewport;
    Style style;
    bool has_background = false;
    /// Nothing is under the layer but a transparent frame, so it need not blend.
    bool is_blank = false;
};

/// The extremes of a panel's data, in the device's memory.
struct SharedBounds {
    SharedRange x;
    SharedRange y;
};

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

struct LegendEntry {
    enum class Symbol : std::uint8_t { marker, line, box };

    std::string label;
    Pixel color;
    Symbol symbol;

    friend bool operator==(const LegendEntry&, const LegendEntry&) = default;
};

/// Something drawn from the user's arrays, in data coordinates.
///
/// A layer's `update` checks its arguments and calls `source().set`, from any thread and without
/// the scene's lock, so it may read only members that never change. Everything else runs under the
/// lock, which a handle takes with `edit()`, and sees one consistent set of `source().raster(i)`.
class Layer {
public:
    Layer(std::shared_ptr<SceneSync> sync, bool copy)
        : sync_(std::move(sync)), source_(*sync_, copy) {}
    virtual ~Layer() = default;
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;

    [[nodiscard]] SceneSync::Lock edit() const { return sync_->edit(); }
    [[nodiscard]] Source& source() { return source_; }
    [[nodiscard]] const Source& source() const { return source_; }

    [[nodiscard]] virtual Extent extent() const = 0;

    /// Throws `invalid_argument` if the layer cannot be drawn on such axes.
    virtual void check_scales(Scales /*scales*/) const {}

    /// Widens `bounds` by what the layer would draw: finite values, and on a log axis positive.
    /// It is called only when a limit follows the data and that may have changed.
    virtual void find_bounds(const core::Queue& /*queue*/, Scales /*scales*/,
                             SharedBounds* /*bounds*/) {}

    /// Whether `draw` sets every pixel of the viewport, whatever was there.
    [[nodiscard]] virtual bool covers(const Surface& /*surface*/) const { return false; }

    /// Null unless the layer colours by value, and so wants a colour bar.
    [[nodiscard]] virtual ColorMapping* color_mapping() { return nullptr; }

    /// Appends an entry for each series that has a label. It is called only after a change made
    /// under `edit()`, or of an array's shape.
    virtual void add_to_legend(const Style& /*style*/,
                               std::vector<LegendEntry>& /*entries*/) const {}

    /// Returns the scale for the colour bar, if there is a `color_mapping`.
    virtual std::optional<ColorScale> draw(const Surface& surface) = 0;

    /// The exact data at a point, as text; empty if there is none. It may `core::download` a few
    /// elements.
    [[nodiscard]] virtual std::string probe(const core::Queue& /*queue*/, Point /*at*/) const {
        return {};
    }

private:
    std::shared_ptr<SceneSync> sync_;
    Source source_;
};

}  // namespace lightwell::plot
