#pragma once

#include <atomic>
#include <optional>
#include <span>
#include <vector>

#include "plot/decor/decoration.hpp"
#include "plot/space.hpp"
#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// A pair of axes. Dragging pans, the wheel zooms, and the right button zooms to a box.
class Axes2d final : public Space {
public:
    explicit Axes2d(Font& font) : decoration_(font) {}

    /// Throws `invalid_argument` if the layer does not suit the scales.
    void check(const Layer2d& layer) const;
    /// The layer must live until `clear`.
    void add(Layer2d& layer);
    /// Checks go by these scales from now on, as they are about to be set. Throws
    /// `invalid_argument` if one of the layers does not suit them.
    void expect_scales(Scales scales, std::span<const Layer2d* const> layers);
    void expect_own_scales() { scales_for_checks_ = scales_; }
    [[nodiscard]] bool has_scales(Scales scales) const { return scales == scales_; }
    /// Undoes the last `add`.
    void remove_last();
    void clear();
    [[nodiscard]] std::span<Layer2d* const> layers() const { return layers_; }

    /// Throws what `set_limits` would. It needs no lock.
    void check_limits(const std::optional<Interval>& x, const std::optional<Interval>& y) const;
    void set_limits(std::optional<Interval> x, std::optional<Interval> y);
    void set_scales(Scales scales);
    void set_aspect(Aspect aspect) { aspect_ = aspect; }

    /// Shows these limits, if they can be shown, until the view is reset.
    void move_view(const Limits& limits);
    [[nodiscard]] Limits limits(bool bare) const;

    /// That of the first image.
    [[nodiscard]] std::optional<Dims> resolution() const override;
    [[nodiscard]] bool needs_bounds() const override;
    void find_bounds(const core::Queue& queue, SharedBounds* bounds) override;
    void set_bounds(const SharedBounds& bounds) override;
    void forget_bounds() override { bounded_.forget(); }
    bool lay_out(const Surface& frame, const PanelLayout& panel, const Captions& captions,
                 const Layers& layers) override;
    [[nodiscard]] Rect area() const override { return drawn_.area; }
    void decorate(const Surface& frame, const std::optional<ColorScale>& scale) override;
    std::optional<Rect> navigate(const Rect& seen, const Gesture& gesture) override;
    [[nodiscard]] Point cursor_at(const Rect& seen, Point pixel) const override;
    [[nodiscard]] std::string describe(const core::Queue& queue, Point pixel) const override;

private:
    /// The last frame's limits, with any movement since.
    [[nodiscard]] Viewport viewport_in(const Rect& seen) const;
    [[nodiscard]] std::uint64_t data_stamp() const;
    [[nodiscard]] bool keeps_bounds_for(const SharedBounds& found) const;
    std::optional<Rect> follow(const Viewport& viewport, const Drag& drag);

    std::vector<Layer2d*> layers_;
    Scales scales_;
    std::atomic<Scales> scales_for_checks_{};
    bool is_bare_ = false;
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
