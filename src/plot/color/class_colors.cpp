#include "plot/color/class_colors.hpp"

#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

namespace lightwell::plot {
namespace {

/// Hues a golden angle apart never repeat, and three levels of brightness part the closest.
Color further_class_color(std::size_t index) {
    const double hue = static_cast<double>(index) / std::numbers::phi;
    const double middle = 85 + 45 * static_cast<double>(index % 3);
    const auto channel = [&](double turn) {
        return static_cast<std::uint8_t>(
            std::lround(middle + 75 * std::cos(2 * std::numbers::pi * (hue + turn))));
    };
    return {channel(0), channel(1.0 / 3), channel(2.0 / 3)};
}

/// tab10, then the paler halves of tab20's pairs, and then others.
std::vector<Color> usual_class_colors(std::size_t count) {
    const Colormap pairs("tab20");
    const std::size_t strong = pairs.colors().size() / 2;
    std::vector<Color> colors(count);
    for (std::size_t index = 0; index < count; ++index) {
        colors[index] = index < 2 * strong ? pairs.colors()[index % strong * 2 + index / strong]
                                           : further_class_color(index);
    }
    return colors;
}

std::vector<Color> class_colors_from(std::span<const Color> table, std::size_t count) {
    constexpr std::size_t short_table = 64;
    const bool is_spread = table.size() > short_table && table.size() > count;
    std::vector<Color> colors(count);
    for (std::size_t index = 0; index < count; ++index) {
        // From the middle of each class's share, as the ends of a cyclic colormap are the same.
        colors[index] =
            table[is_spread ? (2 * index + 1) * table.size() / (2 * count) : index % table.size()];
    }
    return colors;
}

}  // namespace

Colormap class_colors(const Colormap& colormap, std::size_t count) {
    const bool is_default = colormap.name() == Colormap().name();
    return Colormap(is_default ? usual_class_colors(count)
                               : class_colors_from(colormap.colors(), count))
        .with_extremes(colormap.extremes());
}

}  // namespace lightwell::plot
