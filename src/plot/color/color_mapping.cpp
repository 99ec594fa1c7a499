#include "plot/color/color_mapping.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/errors.hpp"
#include "kernel/elements.hpp"

namespace lightwell::plot {

Precision precision_of(DType dtype) {
    if (dtype == DType::float16) {
        return Precision::float16;
    }
    return kernel::fits_float(dtype) ? Precision::float32 : Precision::float64;
}

void check_range(std::optional<double> vmin, std::optional<double> vmax, Norm norm) {
    for (const auto& [name, limit] : {std::pair{"vmin", vmin}, std::pair{"vmax", vmax}}) {
        if (limit && !std::isfinite(*limit)) {
            core::fail(ErrorKind::invalid_argument, "{} must be finite, and it is {}", name,
                       *limit);
        }
        if (limit && norm == Norm::log && *limit <= 0) {
            core::fail(ErrorKind::invalid_argument,
                       "{} must be positive on a log scale, and it is {}", name, *limit);
        }
    }
    if (norm == Norm::symmetric && (vmin || vmax) &&
        (vmin.value_or(-1) >= 0 || vmax.value_or(1) <= 0 || (vmin && vmax && *vmin != -*vmax))) {
        core::fail(ErrorKind::invalid_argument,
                   "a symmetric scale runs from -vmax to vmax: give a positive vmax, or none");
    }
    if (vmin && vmax && *vmin > *vmax) {
        core::fail(ErrorKind::invalid_argument,
                   "vmin ({}) is above vmax ({}); to reverse the colours, use a colormap's _r form",
                   *vmin, *vmax);
    }
}

void check_linear_width(double width) {
    if (!(std::isfinite(width) && width > 0)) {
        core::fail(ErrorKind::invalid_argument,
                   "linear_width must be positive and finite, and it is {}", width);
    }
}

void check_opacity(double opacity) {
    if (!(opacity >= 0 && opacity <= 1)) {
        core::fail(ErrorKind::invalid_argument, "opacity is from 0 to 1, not {}", opacity);
    }
}

bool is_opaque_throughout(const Colormap& colormap) {
    const auto is_opaque = [](Color color) { return color.alpha == 255; };
    const auto colors = colormap.colors();
    return std::ranges::all_of(colors, is_opaque) &&
           is_opaque(colormap.extremes().under.value_or(colors.front())) &&
           is_opaque(colormap.extremes().over.value_or(colors.back()));
}

Pixel with_opacity(Pixel color, double opacity) {
    return with_coverage(color, static_cast<unsigned>(std::lround(opacity * 255)));
}

std::optional<Interval> fetch_limits(const core::Queue& queue, ColorScale scale) {
    SharedRange found{};
    if (!scale.has_vmin || !scale.has_vmax) {
        core::download(queue, &found, scale.found, sizeof found);
    }
    scale.found = &found;
    const Extremes<double> limits = scale.limits();
    return limits.empty() ? std::nullopt : std::optional(Interval{limits.low, limits.high});
}

ColorMapping::ColorMapping(Colormap colormap, std::optional<double> vmin,
                           std::optional<double> vmax, std::optional<Color> nan_color,
                           Spacing spacing)
    : colormap_(std::move(colormap)), nan_color_(nan_color), spacing_(spacing) {
    check_linear_width(spacing.linear_width);
    set_range(vmin, vmax);
}

void ColorMapping::set_colormap(const Colormap& colormap) {
    colormap_ = colormap;
    has_opaque_colormap_ = is_opaque_throughout(colormap);
    table_is_in_.forget();
}

void ColorMapping::set_range(std::optional<double> vmin, std::optional<double> vmax) {
    check_range(vmin, vmax, spacing_.norm);
    if (vmin != vmin_ || vmax != vmax_) {
        dragged_.reset();
    }
    vmin_ = vmin;
    vmax_ = vmax;
}

Pixel ColorMapping::nan_color(bool has_background) const {
    // Transparent would pass for data wherever the background is one of the colormap's colours.
    // No built-in colormap comes near magenta.
    const Color usual = has_background ? Color{255, 0, 255} : Color{0, 0, 0, 0};
    return pack(nan_color_.value_or(colormap_.extremes().bad.value_or(usual)));
}

bool ColorMapping::is_opaque(bool has_background) const {
    return alpha_of(nan_color(has_background)) == 255 && has_opaque_colormap_;
}

SharedRange* ColorMapping::reset_found_range(const core::Queue& queue) {
    return found_range_.next(queue);
}

void ColorMapping::copy_found_range(const core::Queue& queue, const SharedRange* range) {
    core::copy(queue, found_range_.next(queue), range, sizeof(SharedRange));
}

ColorScale ColorMapping::scale(const core::Queue& queue, DType dtype, bool has_background) {
    const auto colors = colormap_.colors();
    const Colormap::Extremes& extremes = colormap_.extremes();
    table_is_in_.update(queue.context, [&] {
        std::vector<Color> table(colors.begin(), colors.end());
        table.insert(table.end(), {Color{}, extremes.under.value_or(colors.front()),
                                   extremes.over.value_or(colors.back())});
        const std::int64_t bytes = std::ssize(table) * std::int64_t{sizeof(Color)};
        table_.reserve(queue, bytes);
        core::upload_table(queue, table_.data(), table.data(), bytes);
    });
    constexpr std::size_t float16_counts_to = 2048;
    const bool too_many = dtype == DType::float16 && colors.size() > float16_counts_to;
    const ColorRangeSource range =
        borrowed_range_ != nullptr
            ? *borrowed_range_
            : ColorRangeSource{shown_vmin(), shown_vmax(), found_range_.last()};
    return {.table = table_.as<Pixel>(),
            .count = static_cast<int>(colors.size()),
            .nan_color = nan_color(has_background),
            .has_extremes = extremes.under || extremes.over,
            .precision = too_many ? Precision::float32 : precision_of(dtype),
            .has_vmin = range.vmin.has_value(),
            .has_vmax = range.vmax.has_value(),
            .vmin = range.vmin.value_or(0),
            .vmax = range.vmax.value_or(0),
            .found = range.found,
            .spacing = spacing_};
}

}  // namespace lightwell::plot
