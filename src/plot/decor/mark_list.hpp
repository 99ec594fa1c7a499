#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include <lightwell/plot/size.hpp>

#include "core/work_memory.hpp"
#include "plot/data/cached.hpp"
#include "plot/decor/font.hpp"
#include "plot/decor/mark_batch.hpp"

namespace lightwell::plot {

struct TextStyle {
    int size = 13;  ///< The em, in pixels.
    Pixel color = 0;
    double align = 0;        ///< The part of the text's width that comes before its position.
    double max_width = 1e5;  ///< Longer text ends in an ellipsis.
};

/// Lines and text, laid out on the host and kept on the device until they change.
class MarkList {
public:
    explicit MarkList(Font& font) : font_(font) {}

    void clear();
    /// Later marks are cut off at this rectangle.
    void clip_to(std::optional<Rect> rect) { clip_ = rect; }

    void rectangle(const Rect& rect, Pixel color);
    /// A border just outside `inner`.
    void outline(const Rect& inner, int thickness, Pixel color);
    /// One line of UTF-8, on the baseline `y`.
    void text(std::string_view text, double x, int y, const TextStyle& style);
    /// The same, reading upwards on the baseline `x`.
    void upright_text(std::string_view text, int x, double y, const TextStyle& style);
    /// Lines of text from the top `y`, on a box of `backing` unless that is 0. Returns the box.
    Rect paragraph(std::string_view text, double x, int y, const TextStyle& style, Pixel backing);
    /// The size of that box.
    [[nodiscard]] Size paragraph_size(std::string_view text, int size);
    [[nodiscard]] double text_width(std::string_view text, int size);

    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] Font& font() { return font_; }

    /// Later marks cover earlier ones.
    void draw(const core::Queue& queue, const Canvas& canvas);
    /// The same, when the batch is drawn; the list must not change until then. A kernel may leave a
    /// distance at `shift_x` by which they all move.
    void add_to(MarkBatch& batch, const core::Queue& queue, const int* shift_x = nullptr);

private:
    struct Letter {
        char32_t character;
        double x;
    };

    /// Fills `letters_`, and returns their width.
    double set_letters(std::string_view text, int size, double max_width);
    /// Calls `place(glyph, pixel)` for each letter, with its pen's pixel along the line.
    template <class Place>
    void place_letters(std::string_view text, double position, const TextStyle& style, Place place);
    void add(Mark mark);

    Font& font_;
    std::optional<Rect> clip_;
    std::vector<Letter> letters_;
    /// No two marks of a pass overlap, so a kernel can draw them all at once.
    std::vector<std::vector<Mark>> passes_;
    std::vector<Mark> in_order_;
    MarkBatch alone_;
    core::WorkMemory device_marks_;
    Cached<core::CudaContext> marks_are_in_;
};

}  // namespace lightwell::plot
