#include "view/input/overlay.hpp"

#include <algorithm>

namespace lightwell::view {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view help_keys =
    "Drag\nWheel\nRight drag\nR, Home\nV\nC\nSpace\nS\nF11\nH\nQ, Esc";
constexpr std::string_view help_actions =
    "Pan\nZoom at the cursor\nZoom to a box\nReset the view\nValue under the cursor\n"
    "Next colormap\nPause\nSave a screenshot\nFull screen\nThis help\nClose";

}  // namespace

std::optional<std::size_t> InputOverlay::panel_at(plot::Point pixel) const {
    for (std::size_t index = 0; index < areas_.size(); ++index) {
        // A change of scales leaves a panel without axes until its next frame.
        if (areas_[index].contains(pixel.x, pixel.y) &&
            !scene_.panels()[index].space().area().empty()) {
            return index;
        }
    }
    return std::nullopt;
}

void InputOverlay::point_at(std::optional<plot::Point> pixel) {
    cursor_ = pixel;
    cursor_moved_ = plot::Clock::now();
}

void InputOverlay::notify(std::string notice) {
    wanted_.notice = std::move(notice);
    notice_ends_ = plot::Clock::now() + 3s;
}

bool InputOverlay::is_outdated() const {
    return drawn_.key() && !drawn_.key()->notice.empty() && plot::Clock::now() >= notice_ends_;
}

std::string InputOverlay::value_under_cursor(const core::Queue& queue) const {
    // Each value costs a wait for the GPU, which a pointer left over a live picture must not.
    const bool is_wanted = wanted_.is_paused || plot::Clock::now() - cursor_moved_ < 3s;
    const auto index = shows_value_ && is_wanted && cursor_ ? panel_at(*cursor_) : std::nullopt;
    return index ? scene_.panels()[*index].space().describe(queue, *cursor_) : "";
}

void InputOverlay::add_help(const plot::TextStyle& text, plot::Pixel backing) {
    const auto lines_of = [&](std::string_view all) {
        return can_close_ ? all : all.substr(0, all.rfind('\n'));
    };
    const Size keys = marks_.paragraph_size(lines_of(help_keys), text.size);
    const Size actions = marks_.paragraph_size(lines_of(help_actions), text.size);
    const int margin = wanted_.style.margin();
    const int width = keys.width + actions.width + 3 * margin;
    const int height = keys.height + 2 * margin;
    const plot::Rect box{std::max(0, wanted_.frame.width - width) / 2,
                         std::max(0, wanted_.frame.height - height) / 2, width, height};
    marks_.rectangle(box, backing);
    marks_.outline(box, wanted_.style.line(), text.color);
    marks_.paragraph(lines_of(help_keys), box.x + margin, box.y + margin, text, 0);
    marks_.paragraph(lines_of(help_actions), box.x + keys.width + 2 * margin, box.y + margin, text,
                     0);
}

void InputOverlay::lay_out() {
    const plot::Style& style = wanted_.style;
    const plot::Rect& frame = wanted_.frame;
    const plot::Pixel backing = plot::with_coverage(style.background(), 240);
    const plot::TextStyle text{style.label_size(), style.ink()};
    marks_.clear();
    if (wanted_.box) {
        // Two colours, so that one of them shows on any data.
        const plot::Rect& box = *wanted_.box;
        const int line = style.line();
        marks_.outline(box, 2 * line, style.background());
        marks_.outline(box, line, style.ink());
    }
    // Within the axes, since a label that is half covered reads as another number.
    const plot::Rect area =
        areas_.empty() ? frame : areas_[cursor_ ? panel_at(*cursor_).value_or(0) : 0];
    const plot::Rect& room = area.empty() ? frame : area;
    int top = room.y + room.height;
    for (const std::string_view line : {std::string_view(wanted_.value), {wanted_.notice}}) {
        const Size size = marks_.paragraph_size(line, text.size);
        top -= size.height;
        const int left = std::max(0, std::min(room.x, frame.width - size.width));
        marks_.paragraph(line, left, top, text, backing);
    }
    marks_.paragraph(wanted_.is_paused ? "Paused" : "", 0, 0, text, backing);
    if (wanted_.shows_help) {
        add_help(text, backing);
    }
}

void InputOverlay::draw(const plot::Surface& frame) {
    areas_.clear();
    for (const plot::Panel& panel : scene_.panels()) {
        areas_.push_back(panel.space().area());
    }
    if (plot::Clock::now() >= notice_ends_) {
        wanted_.notice.clear();
    }
    wanted_.is_paused = scene_.is_paused();
    wanted_.value = value_under_cursor(frame.queue);
    wanted_.frame = frame.canvas.bounds();
    wanted_.style = frame.style;
    wanted_.font_generation = scene_.font().generation();
    drawn_.update(wanted_, [&] { lay_out(); });
    marks_.draw(frame.queue, frame.canvas);
}

}  // namespace lightwell::view
