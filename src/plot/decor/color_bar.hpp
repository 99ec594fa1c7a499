#pragma once

#include "core/work_memory.hpp"
#include "plot/canvas/style.hpp"
#include "plot/decor/color_bar_kernels.hpp"
#include "plot/decor/mark_list.hpp"

namespace lightwell::plot {

/// The key to a layer's colours, to the right of the axes.
class ColorBar {
public:
    explicit ColorBar(Font& font) : caption_(font) {}

    /// The room that it takes. It does not depend on the range, so a live picture holds still.
    [[nodiscard]] static int width(MarkList& marks, const Style& style);

    void lay_out(MarkList& marks, const Style& style, const Rect& axes, std::string_view label);

    void draw(const core::Queue& queue, const DeepCanvas& canvas, const ColorScale& scale);

private:
    LabelColorBar labels_{};
    MarkList caption_;
    core::WorkMemory label_marks_;
};

}  // namespace lightwell::plot
