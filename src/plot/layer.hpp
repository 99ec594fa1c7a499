#pragma once

#include <optional>
#include <span>

#include "plot/canvas.hpp"
#include "plot/color_scale.hpp"
#include "plot/source.hpp"

namespace lightwell::plot {

/// Where and how a layer draws.
struct Surface {
    core::Queue queue;
    Canvas canvas;
    Viewport viewport;
    bool has_background = false;
    /// Nothing is under the layer but a transparent frame, so it need not blend.
    bool is_blank = false;
};

/// Something drawn from the user's arrays, in data coordinates.
class Layer {
public:
    Layer() = default;
    virtual ~Layer() = default;
    Layer(const Layer&) = delete;
    Layer& operator=(const Layer&) = delete;

    [[nodiscard]] virtual std::span<Source> sources() = 0;

    /// The limits that fit the data.
    [[nodiscard]] virtual Limits bounds() const = 0;

    /// The columns and rows of an image.
    [[nodiscard]] virtual Dims resolution() const = 0;

    /// Whether `draw` sets every pixel of the viewport, whatever was there.
    [[nodiscard]] virtual bool covers(const Surface& surface) const = 0;

    [[nodiscard]] virtual bool has_color_bar() const = 0;

    /// Returns the scale for the colour bar, if the layer has one.
    virtual std::optional<ColorScale> draw(const Surface& surface) = 0;
};

}  // namespace lightwell::plot
