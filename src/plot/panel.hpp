#pragma once

#include <memory>
#include <optional>

#include "plot/decor/captions.hpp"
#include "plot/decor/decoration.hpp"
#include "plot/xy/auto_limits.hpp"

namespace lightwell::plot {

class Scene;

/// Layers on one pair of axes. The scene must be locked, by `edit()` for a change.
class Panel {
public:
    Panel(Scene& scene, Font& font) : scene_(scene), decoration_(font) {}

    [[nodiscard]] Scene& scene() const { return scene_; }
    [[nodiscard]] const std::shared_ptr<SceneSync>& sync() const;
    [[nodiscard]] SceneSync::Lock edit() const { return sync()->edit(); }

    /// Takes the lock itself. The layer has its data already. Throws `invalid_argument` if it is on
    /// another device than the other layers, or does not suit the axes.
    void add(std::shared_ptr<Layer> layer);
    /// Takes the lock itself. The index of the first of `count` new `Style::series_color`s.
    [[nodiscard]] std::int64_t claim_series_colors(std::int64_t count);
    void clear();

    [[nodiscard]] const Layers& layers() const { return layers_; }
    [[nodiscard]] Captions& captions() { return captions_; }
    [[nodiscard]] const Captions& captions() const { return captions_; }
    [[nodiscard]] bool has_color_bar() const;
    /// That of the first image.
    [[nodiscard]] std::optional<Dims> resolution() const;

    void set_limits(std::optional<Interval> x, std::optional<Interval> y);
    void set_scales(Scales scales);
    void set_aspect(Aspect aspect) { aspect_ = aspect; }

    /// Shows these limits, if they can be shown, until `reset_view`.
    void move_view(const Limits& limits);
    void reset_view() { moved_view_.reset(); }
    [[nodiscard]] Limits limits(bool bare) const;
    /// The last frame's axes, with any movement since; their area is empty before the first.
    [[nodiscard]] Viewport viewport() const;

    /// Whether `limits` needs bounds that only the device knows.
    [[nodiscard]] bool needs_bounds() const;
    void find_bounds(const core::Queue& queue, SharedBounds* bounds);
    void set_bounds(const SharedBounds& bounds);

    /// Decides where the axes go, and returns whether the first layer hides the whole cell.
    bool lay_out(const Surface& frame, PanelLayout layout);
    void draw(const Surface& frame);

private:
    [[nodiscard]] std::uint64_t data_stamp() const;
    [[nodiscard]] std::uint64_t shape_stamp() const;

    Scene& scene_;
    Layers layers_;
    std::int64_t series_count_ = 0;
    Captions captions_;
    Scales scales_;
    Aspect aspect_ = Aspect::automatic;
    std::optional<Interval> x_limits_;
    std::optional<Interval> y_limits_;
    std::optional<Limits> moved_view_;

    SharedBounds bounds_{};
    Cached<std::uint64_t> bounded_;
    Viewport drawn_{};
    Decoration decoration_;
};

}  // namespace lightwell::plot
