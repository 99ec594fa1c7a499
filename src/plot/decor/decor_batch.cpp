#include "plot/decor/decor_batch.hpp"

#include <algorithm>

#include "core/trace.hpp"
#include "kernel/for_each.hpp"

namespace lightwell::plot {

void DecorBatch::clear() {
    grids_.clear();
    marks_.clear();
    bars_.clear();
    wheels_.clear();
}

void DecorBatch::start_bars(const Surface& frame) {
    const core::Queue& queue = frame.queue;
    const std::int64_t count = std::ssize(bars_);
    const std::int64_t labels = count * LabelColorBars::marks_of_a_bar;
    label_marks_.reserve(
        queue, (labels + count) * std::int64_t{sizeof(Mark)} + count * std::int64_t{sizeof(int)});
    Mark* const marks = label_marks_.as<Mark>();
    Mark* const backings = marks + labels;
    int* const widest = reinterpret_cast<int*>(backings + count);

    for (std::int64_t first = 0; first < count; first += ColorBarJobs::most) {
        const std::int64_t some = std::min<std::int64_t>(count - first, ColorBarJobs::most);
        ColorBarJobs jobs{};
        int rows = 0;
        for (std::int64_t index = 0; index < some; ++index) {
            const auto& [bar, scale] = bars_[first + index];
            jobs.all.at(index) = bar->job();
            jobs.all.at(index).scale = scale;
            rows = std::max(rows, bar->area().height);
            bar->caption().add_to(marks_, queue, widest + first + index);
        }
        kernel::for_each(queue, {jobs.all.front().bar.width, rows * some},
                         PaintColorBars{jobs, frame.deep_canvas(), rows});
        kernel::for_each(
            queue, {LabelColorBars::columns, some},
            LabelColorBars{jobs, lettering_, marks + first * LabelColorBars::marks_of_a_bar,
                           backings + first, widest + first});
    }
    const std::size_t on_top = marks_.depth();
    marks_.add(on_top, {backings, static_cast<int>(count)});
    marks_.add(on_top + 1, {marks, static_cast<int>(labels)});
}

void DecorBatch::draw(const Surface& frame, const Metrics& metrics) {
    const core::TraceRange trace("decorate");
    if (!bars_.empty()) {
        lettered_.update({metrics, font_.generation()},
                         [&] { lettering_ = ColorBar::lettering(font_, metrics); });
        start_bars(frame);
    }
    for (WheelKey* wheel : wheels_) {
        wheel->draw(frame.queue, frame.canvas);
    }
    grids_.draw(frame.queue, frame.canvas, font_);
    marks_.draw(frame.queue, frame.canvas, font_);
}

}  // namespace lightwell::plot
