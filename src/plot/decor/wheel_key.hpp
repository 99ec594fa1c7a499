#pragma once

#include <tuple>
#include <vector>

#include "plot/color/color_wheel.hpp"
#include "plot/decor/mark_list.hpp"
#include "plot/decor/panel_layout.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// A colour wheel, as it lies beside a pair of axes.
struct TurnedWheel {
    const ColorWheel* wheel = nullptr;
    bool flips_x = false;
    bool flips_y = false;

    [[nodiscard]] static TurnedWheel beside(const ColorWheel& wheel, const Limits& limits);

    /// A square, from the top, that is transparent around the disc.
    [[nodiscard]] std::vector<Pixel> pixels(int side) const;
    /// At the right, the top, the left and the bottom.
    [[nodiscard]] std::array<const char*, 4> labels() const;

    friend bool operator==(const TurnedWheel&, const TurnedWheel&) = default;
};

/// A panel's colour wheel. It takes the colour bar's place, or the foot of it if there is a bar.
class WheelKey {
public:
    /// Adds its labels to `marks`. Returns the place that is left for the bar.
    Rect lay_out(MarkList& marks, const PanelLayout& layout, const Limits& limits);
    void draw(const core::Queue& queue, const Canvas& canvas);

    /// Empty if there is no wheel, or no room.
    [[nodiscard]] const Rect& area() const { return area_; }

private:
    TurnedWheel wheel_;
    Rect area_;
    core::WorkMemory pixels_;
    Cached<std::tuple<TurnedWheel, int, core::CudaContext>> painted_;
};

}  // namespace lightwell::plot
