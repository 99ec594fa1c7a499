#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "plot/decor/captions.hpp"
#include "plot/decor/color_bar.hpp"
#include "plot/xy/auto_limits.hpp"

namespace lightwell::plot {

/// What a panel's margins must hold: its own parts, and those of the panels that it lines up with.
struct Margins {
    bool title = false;
    bool x_label = false;
    bool y_label = false;
    bool color_bar = false;
    bool color_bar_label = false;
    bool gutter = false;  ///< Keeps one row's labels from the next row's titles.

    friend bool operator==(const Margins&, const Margins&) = default;
};

/// All that decides how a panel is decorated. While it stays the same, so do the marks.
struct PanelLayout {
    Rect cell;
    Style style;
    std::uint64_t revision = 0;  ///< Stands for the captions and the legend.
    int font_generation = 0;
    std::uint64_t shapes = 0;  ///< Stands for the arrays' shapes.
    const std::string* title = nullptr;
    Margins margins{};
    Limits limits{};
    Scales scales{};
    bool is_bare = false;
    bool equal_aspect = false;
    bool has_color_bar = false;
    bool counts_x = false;
    bool counts_y = false;

    friend bool operator==(const PanelLayout&, const PanelLayout&) = default;
};

/// The axes, captions, legend and colour bar of a panel.
class Decoration {
public:
    explicit Decoration(Font& font) : marks_(font), color_bar_(font) {}

    /// Returns where the data goes: the whole cell if that is bare, or too small to decorate.
    Rect lay_out(const PanelLayout& layout, const Captions& captions, const Layers& layers);

    void draw(const core::Queue& queue, const Canvas& canvas,
              const std::optional<ColorScale>& scale);

private:
    void add_marks(const PanelLayout& layout, const Captions& captions);
    [[nodiscard]] std::optional<Rect> find_axes(const PanelLayout& layout);
    void add_title(const PanelLayout& layout, const Rect& axes);
    void add_annotation(const Annotation& annotation, const Style& style, const Viewport& viewport);

    Cached<PanelLayout> laid_out_;
    std::optional<Rect> axes_;
    MarkList marks_;
    ColorBar color_bar_;
    /// By the layout's revision, shapes and style.
    Cached<std::tuple<std::uint64_t, std::uint64_t, Style>> listed_;
    std::vector<LegendEntry> legend_;
};

}  // namespace lightwell::plot
