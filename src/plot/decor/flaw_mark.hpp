#pragma once

#include <string_view>
#include <tuple>

#include "plot/decor/mark_list.hpp"
#include "plot/layer.hpp"

namespace lightwell::plot {

/// A word in a frame's top right corner, which says that the picture is not exact.
class FlawMark {
public:
    explicit FlawMark(Font& font) : marks_(font) {}

    /// `word` must outlive it.
    void draw(const Surface& frame, std::string_view word) {
        const Style& style = frame.style;
        laid_out_.update({word, frame.canvas.width, style, marks_.font().generation()}, [&] {
            const TextStyle text{style.label_size(), pack(24, 24, 28, 255)};
            const int left = frame.canvas.width - marks_.paragraph_size(word, text.size).width;
            marks_.clear();
            marks_.paragraph(word, std::max(left, 0), 0, text, pack(255, 214, 102, 255));
        });
        marks_.draw(frame.queue, frame.canvas);
    }

private:
    MarkList marks_;
    Cached<std::tuple<std::string_view, int, Style, int>> laid_out_;
};

}  // namespace lightwell::plot
