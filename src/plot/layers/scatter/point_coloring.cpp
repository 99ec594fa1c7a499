#include "plot/layers/scatter/point_coloring.hpp"

#include "core/errors.hpp"
#include "plot/color/class_colors.hpp"

namespace lightwell::plot {
namespace {

int alpha_of_bad_values(const Colormap& colormap) {
    return colormap.extremes().bad.value_or(Color{0, 0, 0, 0}).alpha;
}

}  // namespace

bool shows_bad_values(const Colormap& colormap) {
    return alpha_of_bad_values(colormap) > 0;
}

Opacities opacities_of(const MarkerColors& colors, const Colormap& colormap) {
    if (colors.array.rows == 0 || colors.opacity < 1) {
        const bool is_opaque = colors.alpha(colors.color) == 1;
        return {is_opaque, !is_opaque};
    }
    const int bad_alpha = alpha_of_bad_values(colormap);
    if (colors.are_classes && alpha_of(colors.color) < 255) {
        return {true, true};
    }
    return {true, colors.has_values()
                      ? !is_opaque_throughout(colormap) || (bad_alpha > 0 && bad_alpha < 255)
                      : colors.array.channels == 4};
}

void refuse_range_of_classes() {
    core::fail(ErrorKind::invalid_argument,
               "each class has a colour of its own, so classes take no vmin, vmax or norm");
}

ColorMapping color_mapping_of(const ScatterOptions& options) {
    constexpr std::size_t most_classes = 1 << 16;
    const std::size_t count = options.classes.size();
    if (count == 0) {
        return {options.colormap,
                options.vmin,
                options.vmax,
                std::nullopt,
                {options.norm, options.linear_width}};
    }
    if (count > most_classes) {
        core::fail(ErrorKind::too_large, "points have at most {} classes, and {} were given",
                   most_classes, count);
    }
    if (options.mode == ScatterMode::density) {
        core::fail(ErrorKind::invalid_argument, "a density only counts points: it has no classes");
    }
    if (options.vmin || options.vmax || options.norm != Norm::linear) {
        refuse_range_of_classes();
    }
    return {class_colors(options.colormap, count), 0, static_cast<double>(count), std::nullopt};
}

}  // namespace lightwell::plot
