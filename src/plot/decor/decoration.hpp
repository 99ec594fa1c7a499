#pragma once

#include <optional>
#include <string>

#include <lightwell/core/dims.hpp>

#include "plot/decor/color_bar.hpp"

namespace lightwell::plot {

/// All that decides how a figure is decorated.
struct DecorationRequest {
    Size size;
    Style style;
    Limits limits;
    Dims resolution;  ///< Columns and rows: axes count them, and keep elements square.
    bool has_color_bar = false;
    std::string title;

    friend bool operator==(const DecorationRequest&, const DecorationRequest&) = default;
};

/// The title, axes and colour bar around the data.
class Decoration {
public:
    /// Returns where the data goes; nothing if the frame is too small to decorate. A request like
    /// the last costs nothing.
    std::optional<Rect> lay_out(const DecorationRequest& request);

    void draw(const core::Queue& queue, const Canvas& canvas,
              const std::optional<ColorScale>& scale);

private:
    [[nodiscard]] std::optional<Rect> find_axes(const DecorationRequest& request);
    void add_ticks(const DecorationRequest& request, const Viewport& viewport);

    std::optional<DecorationRequest> laid_out_;
    std::optional<Rect> axes_;
    Sketch sketch_;
    ColorBar color_bar_;
};

}  // namespace lightwell::plot
