#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/memory.hpp"
#include "plot/decor/font.hpp"

namespace lightwell::plot {

struct TextStyle {
    int size = 13;  ///< The em, in pixels.
    Pixel color = 0;
    double align = 0;        ///< The part of the text's width that comes before its position.
    double max_width = 1e5;  ///< Longer text ends in an ellipsis.
};

/// Lines and text, laid out on the host and kept on the device until they change.
class Sketch {
public:
    void clear();

    void rectangle(const Rect& rect, Pixel color);
    /// A border just outside `inner`.
    void outline(const Rect& inner, int thickness, Pixel color);
    /// One line of UTF-8, on the baseline `y`.
    void text(std::string_view text, double x, int y, const TextStyle& style);
    [[nodiscard]] double text_width(std::string_view text, int size);

    [[nodiscard]] Font& font() { return font_; }

    /// Later marks cover earlier ones.
    void draw(const core::Queue& queue, const Canvas& canvas);

private:
    struct Letter {
        char32_t character;
        double x;
    };

    /// Fills `letters_`, and returns their width.
    double set_letters(std::string_view text, int size, double max_width);
    void add(const Mark& mark);

    Font font_;
    std::vector<Letter> letters_;
    /// No two marks of a pass overlap, so a kernel can draw them all at once.
    std::vector<std::vector<Mark>> passes_;
    std::vector<Mark> in_order_;
    core::Memory device_marks_;
    std::optional<core::CudaContext> marks_are_in_;
};

/// Draws `count` marks, in the device's memory, that do not overlap.
void draw_marks(const core::Queue& queue, const Canvas& canvas, const Mark* marks,
                std::int64_t count, const std::uint8_t* atlas);

}  // namespace lightwell::plot
