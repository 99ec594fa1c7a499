#pragma once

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

/// Draws marks that do not overlap, on a grid of (lane, mark).
struct DrawMarks {
    const Mark* marks;
    const std::uint8_t* atlas;
    Canvas canvas;
    int lanes;
    const int* shift_x;  ///< On the device; null for none.

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t index) const {
        Mark mark = marks[index];
        mark.rect.x += shift_x != nullptr ? *shift_x : 0;
        const Rect shown = mark.rect.intersection({0, 0, canvas.width, canvas.height});
        const int area = shown.empty() ? 0 : shown.width * shown.height;
        for (auto at = static_cast<int>(lane); at < area; at += lanes) {
            const int x = shown.x + at % shown.width;
            const int y = shown.y + at / shown.width;
            const int texel =
                mark.offset + (x - mark.rect.x) * mark.step_x + (y - mark.rect.y) * mark.step_y;
            canvas.blend(
                x, y,
                mark.offset == Mark::solid ? mark.color : with_coverage(mark.color, atlas[texel]));
        }
    }
};

}  // namespace lightwell::plot
