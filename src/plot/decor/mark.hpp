#pragma once

#include <array>
#include <cstdint>

#include "plot/canvas/canvas.hpp"

namespace lightwell::plot {

/// A glyph's bitmap in the font's atlas, and where it sits from the pen on the baseline.
struct Glyph {
    int offset = 0;  ///< Of its rows of `width` coverage bytes.
    int width = 0;
    int height = 0;
    int left = 0;
    int top = 0;
    float advance = 0;
};

/// A rectangle of one colour, solid or seen through a glyph. All decoration is made of these.
struct Mark {
    static constexpr int solid = -1;

    Rect rect;
    Pixel color = 0;
    /// Coverage at (x, y) is the atlas's byte at `offset + x * step_x + y * step_y`.
    int offset = solid;
    int step_x = 0;
    int step_y = 0;
};

/// Draws every `lanes`th pixel of a mark. `shift_x` is null, or a distance to move it by.
LIGHTWELL_PORTABLE void draw_mark(Mark mark, const int* shift_x, const std::uint8_t* atlas,
                                  const Canvas& canvas, int lane, int lanes) {
    mark.rect.x += shift_x != nullptr ? *shift_x : 0;
    const Rect shown = mark.rect.intersection({0, 0, canvas.width, canvas.height});
    const int area = shown.empty() ? 0 : shown.width * shown.height;
    for (int at = lane; at < area; at += lanes) {
        const int x = shown.x + at % shown.width;
        const int y = shown.y + at / shown.width;
        const int texel =
            mark.offset + (x - mark.rect.x) * mark.step_x + (y - mark.rect.y) * mark.step_y;
        canvas.blend(
            x, y,
            mark.offset == Mark::solid ? mark.color : with_coverage(mark.color, atlas[texel]));
    }
}

/// Marks in the device's memory.
struct MarkRun {
    const Mark* marks = nullptr;
    int count = 0;
    const int* shift_x = nullptr;  ///< On the device; null for none.
};

/// Draws marks that do not overlap, on a grid of (lane, mark).
struct DrawMarks {
    static constexpr int most_runs = 32;

    std::array<MarkRun, most_runs> runs;
    const std::uint8_t* atlas;
    Canvas canvas;
    int lanes;

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t index) const {
        int run = 0;
        for (; index >= runs[run].count; ++run) {
            index -= runs[run].count;
        }
        draw_mark(runs[run].marks[index], runs[run].shift_x, atlas, canvas, static_cast<int>(lane),
                  lanes);
    }
};

}  // namespace lightwell::plot
