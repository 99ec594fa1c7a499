#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/plot/figure_options.hpp>

#include "plot/decor/decoration.hpp"
#include "plot/layer.hpp"

namespace lightwell::plot {

/// Throws `invalid_argument` or `too_large` for a size that no frame can have.
Size checked_size(std::int64_t width, std::int64_t height);

struct FrameOptions {
    double scale = 1;  ///< Pixels to a unit of layout.
    bool opaque =
        false;  ///< A screen cannot show transparency, so a bare figure gets a background.
};

/// Layers, limits and decoration: everything that makes a frame.
class Scene {
public:
    explicit Scene(const FigureOptions& options);

    [[nodiscard]] const std::shared_ptr<Timeline>& timeline() const { return timeline_; }
    void add(std::shared_ptr<Layer> layer);

    [[nodiscard]] const std::string& title() const { return decoration_request_.title; }
    void set_title(std::string title) { decoration_request_.title = std::move(title); }

    /// Also where `reset_view` returns to.
    void set_limits(std::optional<Interval> x, std::optional<Interval> y);

    // These move the view of the last frame, by positions in its pixels.
    void pan(Point from, Point to);
    void zoom(Point centre, double factor);
    void reset_view() { moved_view_.reset(); }

    /// The width and height asked for, or that suit the data. They may be past a frame's limit.
    [[nodiscard]] Dims natural_size() const;

    /// The stream of a borrowed array, else the default stream, in the data's context.
    /// Throws `invalid_argument` if the layers are on different devices.
    [[nodiscard]] core::Queue queue() const;
    [[nodiscard]] bool borrows() const;

    /// `queue` and `canvas` must be in the data's context.
    void draw(const core::Queue& queue, const Canvas& canvas, const FrameOptions& options);

private:
    [[nodiscard]] Limits home_limits() const;
    void draw_layers(const core::Queue& queue, const Canvas& canvas, const FrameOptions& options);

    std::optional<Size> size_;
    bool bare_;
    std::shared_ptr<Timeline> timeline_ = std::make_shared<Timeline>();
    std::vector<std::shared_ptr<Layer>> layers_;
    std::optional<Interval> x_limits_;
    std::optional<Interval> y_limits_;
    std::optional<Limits> moved_view_;
    Rect drawn_area_;
    DecorationRequest decoration_request_;
    Decoration decoration_;
};

}  // namespace lightwell::plot
