#pragma once

#include <optional>

#include <lightwell/core/dtype.hpp>
#include <lightwell/plot/colormap.hpp>

#include "core/work_memory.hpp"
#include "plot/color/color_scale.hpp"
#include "plot/data/cached.hpp"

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

/// A layer's colormap and range, and what kernels need of them on the device.
class ColorMapping {
public:
    ColorMapping(Colormap colormap, std::optional<double> vmin, std::optional<double> vmax,
                 std::optional<Color> nan_color, Spacing spacing = {});

    void set_colormap(const Colormap& colormap);
    void set_range(std::optional<double> vmin, std::optional<double> vmax);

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
    [[nodiscard]] const SharedRange* found_range() const { return found_range_.as<SharedRange>(); }

    /// For `Norm::equalize`, the caller adds the thresholds.
    [[nodiscard]] ColorScale scale(const core::Queue& queue, DType dtype, bool has_background);

private:
    Colormap colormap_;
    std::optional<double> vmin_;
    std::optional<double> vmax_;
    std::optional<Color> nan_color_;
    Spacing spacing_;
    core::WorkMemory found_range_;
    core::WorkMemory table_;
    Cached<core::CudaContext> table_is_in_;
};

}  // namespace lightwell::plot
