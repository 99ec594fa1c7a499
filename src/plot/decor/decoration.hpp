#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "plot/decor/captions.hpp"
#include "plot/decor/color_bar.hpp"
#include "plot/decor/panel_layout.hpp"
#include "plot/layer.hpp"
#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// All that decides how a pair of axes is decorated. While it stays the same, so do the marks.
struct AxesLayout : PanelLayout {
    Limits limits{};
    Scales scales{};
    bool equal_aspect = false;
    bool counts_x = false;
    bool counts_y = false;

    friend bool operator==(const AxesLayout&, const AxesLayout&) = default;
};

/// The axes, captions, legend and colour bar of a panel.
class Decoration {
public:
    explicit Decoration(Font& font) : marks_(font), color_bar_(font) {}

    /// Returns where the data goes: the whole cell if that is bare, or too small to decorate.
    Rect lay_out(const AxesLayout& layout, const Captions& captions, const Layers& layers);

    void draw(const core::Queue& queue, const DeepCanvas& canvas,
              const std::optional<ColorScale>& scale);

private:
    void add_marks(const AxesLayout& layout, const Captions& captions);
    [[nodiscard]] std::optional<Rect> find_axes(const AxesLayout& layout);
    void add_title(const AxesLayout& layout, const Rect& axes);
    void add_annotation(const Annotation& annotation, const Style& style, const Viewport& viewport);

    Cached<AxesLayout> laid_out_;
    std::optional<Rect> axes_;
    MarkList marks_;
    ColorBar color_bar_;
    /// By the layout's revision, shapes and style.
    Cached<std::tuple<std::uint64_t, std::uint64_t, Style>> listed_;
    std::vector<LegendEntry> legend_;
};

}  // namespace lightwell::plot
