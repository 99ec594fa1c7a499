#include "view/input/interaction.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lightwell::view {

Interaction::~Interaction() {
    if (has_paused_) {
        figure_.scene.sync()->is_paused = false;
    }
}

Response Interaction::handle(const InputEvent& event) {
    return event.action ? handle_mouse(event) : handle_key(event);
}

Cursor Interaction::cursor_at(const std::optional<plot::Point>& position) {
    plot::Scene& scene = figure_.scene;
    const auto lock = scene.lock(plot::Freshness::held);
    const auto index =
        !position ? std::nullopt : (drag_ ? drag_->panel : overlay_.panel_at(*position));
    if (!index) {
        constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
        return {-1, -1, nowhere, nowhere};
    }
    const int columns = scene.options().columns;
    const plot::Point at = overlay_.viewport(*index).data_at(*position);
    return {static_cast<int>(*index) / columns, static_cast<int>(*index) % columns, at.x, at.y};
}

Response Interaction::handle_key(const InputEvent& event) {
    const std::string& key = event.key;
    if (figure_.key_handler(KeyEvent{key, event.modifiers, cursor_at(event.position)}) ||
        event.modifiers.alt) {
        return Response::nothing;
    }
    plot::Scene& scene = figure_.scene;
    const auto lock = scene.lock(plot::Freshness::held);
    if (key == "h" || (key == "escape" && overlay_.shows_help())) {
        overlay_.toggle_help();
    } else if (key == "escape" || key == "q") {
        return Response::close;
    } else if (key == "s") {
        return Response::screenshot;
    } else if (key == "r" || key == "home") {
        std::for_each(scene.panels().begin(), scene.panels().end(),
                      [](plot::Panel& panel) { panel.reset_view(); });
    } else if (key == "v") {
        overlay_.toggle_value();
        overlay_.point_at(event.position);
    } else if (key == "c" && !event.modifiers.control) {
        next_colormap(event.position);
    } else if (key == "space") {
        has_paused_ = !scene.sync()->is_paused;
        scene.sync()->is_paused = has_paused_;
    } else {
        return Response::nothing;
    }
    return Response::redraw;
}

void Interaction::next_colormap(const std::optional<plot::Point>& position) {
    plot::Scene& scene = figure_.scene;
    const auto lock = scene.edit();
    const auto names = Colormap::names();
    const auto pointed_at = position ? overlay_.panel_at(*position) : std::nullopt;
    for (std::size_t index = 0; index < scene.panels().size(); ++index) {
        for (const auto& layer : scene.panels()[index].layers()) {
            plot::ColorMapping* colors = layer->color_mapping();
            if (colors != nullptr && pointed_at.value_or(index) == index) {
                const auto now = std::find(names.begin(), names.end(), colors->colormap().name());
                const std::string_view next = names.end() - now > 1 ? now[1] : names.front();
                colors->set_colormap(next);
                overlay_.notify(std::string(next));
            }
        }
    }
}

Response Interaction::handle_mouse(const InputEvent& event) {
    plot::Scene& scene = figure_.scene;
    const MouseAction action = *event.action;
    const bool starts_drag = action == MouseAction::press && !drag_ && event.position;
    if (starts_drag) {
        const auto lock = scene.lock(plot::Freshness::held);
        drag_ = {event.button, overlay_.panel_at(*event.position), *event.position,
                 *event.position};
    }
    const MouseEvent told{action,
                          action == MouseAction::move && drag_ ? drag_->button : event.button,
                          event.steps, event.modifiers, cursor_at(event.position)};
    // The drag ends even if the handler throws.
    const bool ends_drag = action == MouseAction::release && drag_ && drag_->button == event.button;
    const std::optional<Drag> ended = ends_drag ? std::exchange(drag_, std::nullopt) : std::nullopt;
    const bool is_taken = figure_.mouse_handler(told);

    const auto lock = scene.lock(plot::Freshness::held);
    overlay_.point_at(event.position);
    bool has_changed = overlay_.shows_value();
    if (starts_drag) {
        drag_->is_ours = !is_taken && drag_->panel;
    } else if (ended && ended->is_ours) {
        end_drag(*ended);
        has_changed = true;
    } else if (is_taken || !event.position) {
        // Nothing is left to do.
    } else if (action == MouseAction::move && drag_ && drag_->is_ours) {
        drag_to(*event.position);
        has_changed = true;
    } else if (const auto index = overlay_.panel_at(*event.position);
               index && action == MouseAction::scroll) {
        constexpr double steps_to_double = 4;
        plot::Panel& panel = scene.panels()[*index];
        panel.move_view(overlay_.viewport(*index).zoomed(*event.position,
                                                         std::exp2(event.steps / steps_to_double)));
        has_changed = true;
    }
    return has_changed ? Response::redraw : Response::nothing;
}

void Interaction::drag_to(plot::Point position) {
    const plot::Point from = std::exchange(drag_->last, position);
    plot::Panel& panel = figure_.scene.panels()[*drag_->panel];
    if (drag_->button == MouseButton::right) {
        overlay_.set_box(box_of(*drag_));
    } else {
        panel.move_view(overlay_.viewport(*drag_->panel).panned(from, position));
    }
}

plot::Rect Interaction::box_of(const Drag& drag) {
    const auto whole = [](double pixels) { return static_cast<int>(std::lround(pixels)); };
    const plot::Rect box{
        whole(std::min(drag.start.x, drag.last.x)), whole(std::min(drag.start.y, drag.last.y)),
        whole(std::abs(drag.last.x - drag.start.x)), whole(std::abs(drag.last.y - drag.start.y))};
    return box.intersection(overlay_.viewport(*drag.panel).area);
}

void Interaction::end_drag(const Drag& drag) {
    constexpr int more_than_a_click = 4;
    overlay_.set_box(std::nullopt);
    const plot::Rect box = box_of(drag);
    if (drag.button == MouseButton::right && std::min(box.width, box.height) >= more_than_a_click) {
        plot::Panel& panel = figure_.scene.panels()[*drag.panel];
        panel.move_view(overlay_.viewport(*drag.panel)
                            .limits_between({double(box.x), double(box.y)},
                                            {double(box.right()), double(box.bottom())}));
    }
}

}  // namespace lightwell::view
