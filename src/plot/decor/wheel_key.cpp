#include "plot/decor/wheel_key.hpp"

#include <algorithm>
#include <cmath>

#include "kernel/for_each.hpp"
#include "plot/xy/host_picture_kernels.hpp"

namespace lightwell::plot {

TurnedWheel TurnedWheel::beside(const ColorWheel& wheel, const Limits& limits) {
    return {&wheel, wheel.follows_axes && limits.x.to < limits.x.from,
            wheel.follows_axes && limits.y.to < limits.y.from};
}

std::vector<Pixel> TurnedWheel::pixels(int side) const {
    const double radius = side / 2.0;
    std::vector<Pixel> square;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            const double x = (column + 0.5 - radius) * (flips_x ? -1 : 1);
            const double y = (radius - row - 0.5) * (flips_y ? -1 : 1);
            const double coverage = std::clamp(radius + 0.5 - std::hypot(x, y), 0.0, 1.0);
            square.push_back(with_coverage(wheel->color_at(x / radius, y / radius),
                                           static_cast<unsigned>(std::lround(coverage * 255))));
        }
    }
    return square;
}

std::array<const char*, 4> TurnedWheel::labels() const {
    const auto [right, top, left, bottom] = wheel->labels;
    return {flips_x ? left : right, flips_y ? bottom : top, flips_x ? right : left,
            flips_y ? top : bottom};
}

Rect WheelKey::lay_out(MarkList& marks, const PanelLayout& layout, const Limits& limits) {
    Rect bar = layout.place.color_bar;
    area_ = {};
    if (layout.wheel == nullptr || bar.empty()) {
        return bar;
    }
    wheel_ = TurnedWheel::beside(*layout.wheel, limits);
    const auto [right, top, left, bottom] = wheel_.labels();
    const Metrics& metrics = layout.metrics;
    const Style& style = metrics.style;
    const int size = style.label_size();
    const int gap = style.pixels(3);
    const auto beside = [&](std::string_view label) {
        return label.empty() ? 0 : gap + static_cast<int>(std::ceil(marks.text_width(label, size)));
    };
    const auto over = [&](std::string_view label) { return label.empty() ? 0 : gap + size; };

    // Under a bar, it stays clear of that one's lowest label.
    const int above = over(top) + (layout.has_color_bar ? size : 0);
    const int height = layout.has_color_bar ? bar.height * 3 / 5 : bar.height;
    const int start = bar.x - metrics.bar_distance / 2;
    const int end = layout.place.axes.right() + layout.place.kept.color_bar;
    const int side =
        std::min(end - start - beside(left) - beside(right), height - above - over(bottom));
    if (side < style.pixels(12)) {
        return bar;
    }
    area_ = {start + beside(left),
             layout.has_color_bar ? bar.bottom() - over(bottom) - side : bar.y + above, side, side};

    const int digits = marks.font().digit_height(size);
    const double middle = area_.x + side / 2.0;
    const int level = area_.y + (side + digits) / 2;
    marks.text(right, area_.right() + gap, level, {size, style.ink(), 0});
    marks.text(left, area_.x - gap, level, {size, style.ink(), 1});
    marks.text(top, middle, area_.y - gap - (size - digits) / 2, {size, style.ink(), 0.5});
    marks.text(bottom, middle, area_.bottom() + gap + digits, {size, style.ink(), 0.5});
    if (!layout.has_color_bar && layout.place.kept.color_bar_caption > 0) {
        marks.upright_text(*layout.color_bar_caption, end + metrics.caption_baseline(), bar.y,
                           {style.caption_size(), style.ink(), 1, double(bar.height)});
    }
    bar.height = area_.y - above - bar.y;
    return bar;
}

void WheelKey::draw(const core::Queue& queue, const Canvas& canvas) {
    const int side = area_.width;
    constexpr std::int64_t size = sizeof(Pixel);
    painted_.update({wheel_, side, queue.context}, [&] {
        const std::vector<Pixel> square = wheel_.pixels(side);
        pixels_.reserve(queue, std::ssize(square) * size);
        core::upload_table(queue, pixels_.data(), square.data(), std::ssize(square) * size);
    });
    const Raster sheet{.data = pixels_.data(), .row_stride = side * size, .column_stride = size};
    kernel::for_each(queue, {side, side}, LaySheet{sheet, canvas.part(area_), false});
}

}  // namespace lightwell::plot
