#pragma once

#include <optional>

#include <lightwell/core/dtype.hpp>
#include <lightwell/plot/axes_options.hpp>
#include <lightwell/plot/colormap.hpp>

#include "core/work_memory.hpp"
#include "plot/color/color_scale.hpp"
#include "plot/data/cached.hpp"
#include "plot/data/zeroed.hpp"

namespace lightwell::plot {

[[nodiscard]] Precision precision_of(DType dtype);

/// Throws `invalid_argument` unless the limits that are given are finite, in order, and suit
/// `norm`.
void check_range(std::optional<double> vmin, std::optional<double> vmax, Norm norm = Norm::linear);

void check_linear_width(double width);

/// Throws `invalid_argument` unless it is from 0 to 1.
void check_opacity(double opacity);
[[nodiscard]] Pixel with_opacity(Pixel color, double opacity);

/// Whether the colour of every number hides what is under it.
[[nodiscard]] bool is_opaque_throughout(const Colormap& colormap);

/// The limits that were given, and the data's range on the device for those that were not.
struct ColorRangeSource {
    std::optional<double> vmin{};
    std::optional<double> vmax{};
    const SharedRange* found = nullptr;
};

/// Empty if nothing sets them. Where they follow the data it downloads that, and waits for `queue`.
[[nodiscard]] std::optional<Interval> fetch_limits(const core::Queue& queue, ColorScale scale);

/// A layer's colormap and range, and what kernels need of them on the device.
class ColorMapping {
public:
    ColorMapping(Colormap colormap, std::optional<double> vmin, std::optional<double> vmax,
                 std::optional<Color> nan_color, Spacing spacing = {});

    void set_colormap(const Colormap& colormap);
    void set_range(std::optional<double> vmin, std::optional<double> vmax);

    /// A range that a user has dragged the bar to. It stands in for the limits in `scale`, and
    /// nowhere else, until it is taken back or `set_range` changes those.
    void drag_to(std::optional<Extremes<double>> range) { dragged_ = range; }
    [[nodiscard]] const std::optional<Extremes<double>>& dragged() const { return dragged_; }
    [[nodiscard]] std::optional<double> shown_vmin() const {
        return dragged_ ? dragged_->low : vmin_;
    }
    [[nodiscard]] std::optional<double> shown_vmax() const {
        return dragged_ ? dragged_->high : vmax_;
    }

    [[nodiscard]] const Colormap& colormap() const { return colormap_; }
    [[nodiscard]] Norm norm() const { return spacing_.norm; }
    [[nodiscard]] std::optional<double> vmin() const { return vmin_; }
    [[nodiscard]] std::optional<double> vmax() const { return vmax_; }
    [[nodiscard]] bool follows_data() const { return !vmin_ || !vmax_; }
    [[nodiscard]] Pixel nan_color(bool has_background) const;
    [[nodiscard]] Pixel mask_color() const { return nan_color(false); }
    /// Whether every colour, that of NaN too, hides what is under it.
    [[nodiscard]] bool is_opaque(bool has_background) const;

    /// Empties the data's range on the device, for kernels to fill.
    [[nodiscard]] SharedRange* reset_found_range(const core::Queue& queue);

    /// Takes the data's range from elsewhere on the device.
    void copy_found_range(const core::Queue& queue, const SharedRange* range);
    [[nodiscard]] const SharedRange* found_range() const { return found_range_.last(); }

    [[nodiscard]] const Spacing& spacing() const { return spacing_; }
    /// `scale` has this range in place of its own, until it is given null.
    void borrow_range(const ColorRangeSource* range) { borrowed_range_ = range; }

    /// For `Norm::equalize`, the caller adds the thresholds.
    [[nodiscard]] ColorScale scale(const core::Queue& queue, DType dtype, bool has_background);

private:
    Colormap colormap_;
    bool has_opaque_colormap_ = is_opaque_throughout(colormap_);
    std::optional<double> vmin_;
    std::optional<double> vmax_;
    std::optional<Extremes<double>> dragged_;
    std::optional<Color> nan_color_;
    Spacing spacing_;
    Zeroed<SharedRange> found_range_;
    const ColorRangeSource* borrowed_range_ = nullptr;
    core::WorkMemory table_;
    Cached<core::CudaContext> table_is_in_;
};

}  // namespace lightwell::plot
