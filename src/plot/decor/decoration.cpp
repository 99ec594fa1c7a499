#include "plot/decor/decoration.hpp"

#include <algorithm>

#include "core/trace.hpp"
#include "plot/decor/axis_marks.hpp"
#include "plot/decor/legend.hpp"

namespace lightwell::plot {

std::optional<Rect> Decoration::find_axes(const AxesLayout& layout) {
    const Style& style = layout.style;
    const Margins& margins = layout.margins;
    const int labels = tick_label_room(marks_, style);
    const int caption = style.caption_size() + style.pixels(8);
    const int left =
        style.gap() + (margins.y_label ? caption : 0) + labels + style.label_distance();
    const int right = style.gap() +
                      (margins.color_bar ? ColorBar::width(marks_, style) : labels / 2) +
                      (margins.color_bar_label ? caption : 0);
    const int top = style.pixels(margins.title ? 46 : 26);
    // The second line below holds the x label, and the note of a power or an offset.
    const int bottom = style.label_distance() + style.label_size() + caption +
                       style.pixels(margins.gutter && margins.x_label ? 18 : 6);
    const double room_x = layout.cell.width - left - right;
    const double room_y = layout.cell.height - top - bottom;
    const double least = style.pixels(64);
    if (room_x < least || room_y < least) {
        return std::nullopt;
    }

    double width = room_x;
    double height = room_y;
    if (layout.equal_aspect) {
        // Units are equal, unless that would leave a sliver.
        const Viewport unit{{0, 0, 1, 1}, layout.limits, layout.scales};
        const double aspect = std::abs(unit.y().gain / unit.x().gain);
        width = std::round(std::clamp(room_y * aspect, least, room_x));
        height = std::round(std::clamp(room_x / aspect, least, room_y));
    }
    return Rect{layout.cell.x + left + static_cast<int>(room_x - width) / 2,
                layout.cell.y + top + static_cast<int>(room_y - height) / 2,
                static_cast<int>(width), static_cast<int>(height)};
}

void Decoration::add_title(const AxesLayout& layout, const Rect& axes) {
    const Style& style = layout.style;
    const double left = layout.cell.x + style.margin();
    const double room = layout.cell.width - 2 * style.margin();
    const double half = std::min(marks_.text_width(*layout.title, style.title_size()), room) / 2;
    const double centre = std::clamp(axes.x + axes.width / 2.0, left + half, left + room - half);
    marks_.text(*layout.title, centre, axes.y - style.pixels(24),
                {style.title_size(), style.ink(), 0.5, room});
}

void Decoration::add_annotation(const Annotation& annotation, const Style& style,
                                const Viewport& viewport) {
    constexpr double far_off = 1e6;
    constexpr int largest_text = 512;
    TextOptions options = annotation.options;
    options.x = annotation.place.shown().x;
    options.y = annotation.place.shown().y;
    const Rect& area = viewport.area;
    const double x =
        options.in_data_coordinates ? viewport.pixel_x(options.x) : area.x + options.x * area.width;
    const double y = options.in_data_coordinates ? viewport.pixel_y(options.y)
                                                 : area.bottom() - options.y * area.height;
    if (std::abs(x) < far_off && std::abs(y) < far_off) {
        marks_.paragraph(annotation.text.shown(), x, static_cast<int>(std::lround(y)),
                         {std::min(style.pixels(options.size), largest_text),
                          options.color ? pack(*options.color) : style.ink(),
                          static_cast<int>(options.align) / 2.0},
                         options.has_backing ? with_coverage(style.background(), 205) : 0);
    }
}

Rect Decoration::lay_out(const AxesLayout& layout, const Captions& captions, const Layers& layers) {
    listed_.update({layout.revision, layout.shapes, layout.style}, [&] {
        legend_.clear();
        for (const auto& layer : layers) {
            layer->add_to_legend(layout.style, legend_);
        }
    });
    laid_out_.update(layout, [&] { add_marks(layout, captions); });
    return axes_.value_or(layout.cell);
}

void Decoration::add_marks(const AxesLayout& layout, const Captions& captions) {
    const core::TraceRange trace("lay out");
    const Style& style = layout.style;
    marks_.clear();
    axes_ = layout.is_bare ? std::nullopt : find_axes(layout);
    const Viewport viewport{axes_.value_or(layout.cell), layout.limits, layout.scales};
    if (axes_) {
        marks_.outline(*axes_, style.line(), style.ink());
        add_x_axis(marks_, style, viewport, {captions.x_label, layout.counts_x});
        add_y_axis(marks_, style, viewport, {captions.y_label, layout.counts_y});
        add_title(layout, *axes_);
        add_legend(marks_, style, *axes_, captions.legend, legend_);
        if (layout.has_color_bar) {
            color_bar_.lay_out(marks_, style, *axes_, captions.color_bar_label);
        }
    }
    marks_.clip_to(viewport.area);
    for (const auto& annotation : captions.annotations) {
        add_annotation(*annotation, style, viewport);
    }
}

void Decoration::draw(const core::Queue& queue, const DeepCanvas& canvas,
                      const std::optional<ColorScale>& scale) {
    const core::TraceRange trace("decorate");
    marks_.draw(queue, canvas.bytes);
    if (scale && axes_) {
        color_bar_.draw(queue, canvas, *scale);
    }
}

}  // namespace lightwell::plot
