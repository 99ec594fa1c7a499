#include "plot/decor/decoration.hpp"

#include <algorithm>

#include "core/trace.hpp"

namespace lightwell::plot {
namespace {

std::string label_text(const Label& label) {
    std::string text;
    for (const char character : label.view()) {
        text += character == '-' ? "−" : (character == 'x' ? "×" : std::string(1, character));
    }
    return text;
}

Ticks index_ticks(Interval limits, int most) {
    constexpr int digits_of_any_index = 14;
    return Ticks::within(std::min(limits.from, limits.to), std::max(limits.from, limits.to),
                         {std::clamp(most, 3, 12), digits_of_any_index, true});
}

/// The widest label of an index axis; it does not change as the view pans and zooms within it.
std::string widest_label(std::int64_t extent, Interval limits) {
    const double reach = std::max({std::abs(limits.from), std::abs(limits.to), double(extent)});
    const int digits = decimal::digit_count(static_cast<std::int64_t>(std::min(reach, 1e13)));
    return "−" + std::string(digits, '0');
}

}  // namespace

std::optional<Rect> Decoration::find_axes(const DecorationRequest& request) {
    const Style& style = request.style;
    const auto label_width = [&](std::int64_t extent, Interval limits) {
        return static_cast<int>(
            sketch_.text_width(widest_label(extent, limits), style.label_size()));
    };
    const int overhang = label_width(request.resolution[0], request.limits.x) / 2;
    const int left =
        style.gap() + label_width(request.resolution[1], request.limits.y) + style.label_distance();
    const int right =
        style.gap() + (request.has_color_bar ? ColorBar::width(sketch_, style) : overhang);
    const int top = style.pixels(request.title.empty() ? 26 : 46);
    const int bottom = style.label_distance() + style.label_size() + style.gap() * 2;
    const double room_x = request.size.width - left - right;
    const double room_y = request.size.height - top - bottom;
    const double least = style.pixels(64);
    if (room_x < least || room_y < least) {
        return std::nullopt;
    }

    // Elements are square, unless that would leave a sliver.
    const double aspect = std::abs((request.limits.x.to - request.limits.x.from) /
                                   (request.limits.y.to - request.limits.y.from));
    const auto width = static_cast<int>(std::lround(std::clamp(room_y * aspect, least, room_x)));
    const auto height = static_cast<int>(std::lround(std::clamp(room_x / aspect, least, room_y)));
    return Rect{left + (static_cast<int>(room_x) - width) / 2,
                top + (static_cast<int>(room_y) - height) / 2, width, height};
}

void Decoration::add_ticks(const DecorationRequest& request, const Viewport& viewport) {
    const Style& style = request.style;
    const Rect& axes = viewport.area;
    const int line = style.line();
    const int digit_height = sketch_.font().digit_height(style.label_size());
    const auto tick_at = [line](double position, int begin, int end) {
        return std::clamp(static_cast<int>(std::lround(position - line / 2.0)), begin - line, end);
    };

    const double label_width = sketch_.text_width(
        widest_label(request.resolution[0], request.limits.x), style.label_size());
    const Ticks x = index_ticks(request.limits.x,
                                static_cast<int>(axes.width / (label_width + style.pixels(24))));
    for (int index = 0; index < x.count; ++index) {
        const int at = tick_at(viewport.pixel_x(x.value(index)), axes.x, axes.right());
        sketch_.rectangle({at, axes.bottom() + line, line, style.tick_length()}, style.ink);
        sketch_.text(label_text(x.label(index)), at + line / 2.0,
                     axes.bottom() + style.label_distance() + digit_height + line,
                     {style.label_size(), style.ink, 0.5});
    }
    const Ticks y = index_ticks(request.limits.y, axes.height / style.pixels(48));
    for (int index = 0; index < y.count; ++index) {
        const int at = tick_at(viewport.pixel_y(y.value(index)), axes.y, axes.bottom());
        sketch_.rectangle({axes.x - line - style.tick_length(), at, style.tick_length(), line},
                          style.ink);
        sketch_.text(label_text(y.label(index)), axes.x - style.label_distance(),
                     at + (line + digit_height + 1) / 2, {style.label_size(), style.ink, 1});
    }
}

std::optional<Rect> Decoration::lay_out(const DecorationRequest& request) {
    if (laid_out_ == request) {
        return axes_;
    }
    const core::TraceRange trace("lay out");
    const Style& style = request.style;
    laid_out_.reset();
    sketch_.clear();
    axes_ = find_axes(request);
    if (axes_) {
        sketch_.outline(*axes_, style.line(), style.ink);
        add_ticks(request, {*axes_, request.limits});
        const double room = request.size.width - 2 * style.margin();
        const double half =
            std::min(sketch_.text_width(request.title, style.title_size()), room) / 2;
        const double centre = std::clamp(axes_->x + axes_->width / 2.0, style.margin() + half,
                                         style.margin() + room - half);
        sketch_.text(request.title, centre, axes_->y - style.pixels(24),
                     {style.title_size(), style.ink, 0.5, room});
        if (request.has_color_bar) {
            color_bar_.lay_out(sketch_, style, *axes_);
        }
    }
    laid_out_ = request;
    return axes_;
}

void Decoration::draw(const core::Queue& queue, const Canvas& canvas,
                      const std::optional<ColorScale>& scale) {
    const core::TraceRange trace("decorate");
    sketch_.draw(queue, canvas);
    if (scale) {
        color_bar_.draw(queue, canvas, *scale, sketch_.font());
    }
}

}  // namespace lightwell::plot
