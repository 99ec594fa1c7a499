#pragma once

#include "core/memory.hpp"
#include "plot/canvas/style.hpp"
#include "plot/decor/color_bar_kernels.hpp"
#include "plot/decor/sketch.hpp"

namespace lightwell::plot {

/// The key to a layer's colours, to the right of the axes.
class ColorBar {
public:
    explicit ColorBar(Font& font) : caption_(font) {}

    /// The room that it takes. It does not depend on the range, so a live picture holds still.
    [[nodiscard]] static int width(Sketch& sketch, const Style& style);

    void lay_out(Sketch& sketch, const Style& style, const Rect& axes, std::string_view label);

    void draw(const core::Queue& queue, const Canvas& canvas, const ColorScale& scale);

private:
    LabelColorBar labels_{};
    Sketch caption_;
    core::Memory marks_;
};

}  // namespace lightwell::plot
