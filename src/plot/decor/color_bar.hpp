#pragma once

#include "plot/decor/color_bar_kernels.hpp"
#include "plot/decor/mark_list.hpp"
#include "plot/decor/panel_layout.hpp"

namespace lightwell::plot {

/// The key to a layer's colours. A `DecorBatch` draws it.
class ColorBar {
public:
    explicit ColorBar(Font& font) : caption_(font) {}

    /// The room for its labels. The range stays on the device, so this cannot depend on it.
    [[nodiscard]] static int label_room(Font& font, const Metrics& metrics, Norm norm);
    /// What it takes from a margin, without its caption.
    [[nodiscard]] static int width(const Metrics& metrics, int label_room) {
        return metrics.bar_distance + metrics.bar_width + metrics.label_distance + label_room;
    }
    [[nodiscard]] static Lettering lettering(Font& font, const Metrics& metrics);

    /// Adds its border to `marks`.
    void lay_out(MarkList& marks, const PanelLayout& layout);

    /// Empty if the layout has none.
    [[nodiscard]] const Rect& area() const { return job_.bar; }
    /// But for its scale.
    [[nodiscard]] const ColorBarJob& job() const { return job_; }
    /// It is to move by the width of the labels.
    [[nodiscard]] MarkList& caption() { return caption_; }

private:
    ColorBarJob job_{};
    MarkList caption_;
};

}  // namespace lightwell::plot
