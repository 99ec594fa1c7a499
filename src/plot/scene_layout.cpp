// A scene's grid of panels, and where each falls in a frame.

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "plot/scene.hpp"

namespace lightwell::plot {

Panel& Scene::panel(int row, int column) {
    if (row < 0 || row >= options_.rows || column < 0 || column >= options_.columns) {
        core::fail(ErrorKind::invalid_argument,
                   "there is no panel ({}, {}) in a figure of {} by {}, counted from 0", row,
                   column, options_.rows, options_.columns);
    }
    return panels_[row * options_.columns + column];
}

Dims Scene::natural_size() const {
    if (options_.size) {
        return {options_.size->width, options_.size->height};
    }
    const std::optional<Dims> resolution = panels_.front().space().resolution();
    if (!options_.bare || !resolution) {
        return {std::lround(960 * options_.scale), std::lround(720 * options_.scale)};
    }
    return {std::max<std::int64_t>((*resolution)[0], 1) * options_.columns,
            std::max<std::int64_t>((*resolution)[1], 1) * options_.rows};
}

Size Scene::size() const {
    const Dims wanted = natural_size();
    return checked_size(wanted[0], wanted[1]);
}

int Scene::lay_out_title(const Surface& frame) {
    const Style& style = frame.style;
    // A lone panel without a title of its own wears the figure's, centred over its axes.
    const bool is_separate =
        !options_.bare && !title_text_.shown().empty() &&
        (panels_.size() > 1 || !panels_.front().captions().title.shown().empty());
    const int size = style.pixels(18);
    const int height = is_separate && frame.canvas.height > 8 * size ? size + style.margin() : 0;
    const PanelLayout layout{.cell = {0, 0, frame.canvas.width, height},
                             .style = style,
                             .revision = sync_->layout_revision,
                             .font_generation = font_.generation()};
    title_layout_.update(layout, [&] {
        title_.clear();
        title_.text(height > 0 ? title_text_.shown() : "", frame.canvas.width / 2.0,
                    height - style.gap() / 2,
                    {size, style.ink(), 0.5, frame.canvas.width - 2.0 * style.margin()});
    });
    return height;
}

bool Scene::lay_out(const Surface& frame) {
    font_.trim();
    const int top = lay_out_title(frame);
    const auto edge = [](int length, int index, int count) { return length * index / count; };
    const bool lends_title =
        panels_.size() == 1 && panels_.front().captions().title.shown().empty();
    const bool any_bar_has_label =
        std::any_of(panels_.begin(), panels_.end(), [](const Panel& each) {
            return each.has_color_bar() && !each.captions().color_bar_label.empty();
        });
    bool is_covered = top == 0;
    for (int row = 0; row < options_.rows; ++row) {
        for (int column = 0; column < options_.columns; ++column) {
            const int x = edge(frame.canvas.width, column, options_.columns);
            const int y = edge(frame.canvas.height - top, row, options_.rows);
            PanelLayout layout = *title_layout_.key();
            layout.cell = {x, top + y, edge(frame.canvas.width, column + 1, options_.columns) - x,
                           edge(frame.canvas.height - top, row + 1, options_.rows) - y};
            layout.is_bare = options_.bare;
            layout.title =
                lends_title ? &title_text_.shown() : &panel(row, column).captions().title.shown();
            // Panels in one row or column keep the same margins, so that their axes line up.
            for (int other = 0; other < options_.columns; ++other) {
                const Captions& captions = panel(row, other).captions();
                layout.margins.title |= !layout.title->empty() || !captions.title.shown().empty();
                layout.margins.x_label |= !captions.x_label.empty();
            }
            for (int other = 0; other < options_.rows; ++other) {
                const Panel& beside = panel(other, column);
                layout.margins.y_label |= !beside.captions().y_label.empty();
                layout.margins.color_bar |= beside.has_color_bar();
            }
            layout.margins.color_bar_label = layout.margins.color_bar && any_bar_has_label;
            layout.margins.gutter = options_.rows > 1;
            is_covered &= panel(row, column).lay_out(frame, layout);
        }
    }
    return is_covered;
}

}  // namespace lightwell::plot
