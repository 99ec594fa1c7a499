#include "plot/color/class_colors.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "core/errors.hpp"

namespace lightwell::plot {
namespace {

constexpr std::size_t short_class_table = 64;
constexpr std::size_t usual_class_count = 1024;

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

/// tab10, then the paler halves of tab20's pairs, and then others, which at last repeat.
std::vector<Color> usual_class_colors(std::size_t count) {
    const Colormap pairs("tab20");
    const std::size_t strong = pairs.colors().size() / 2;
    std::vector<Color> colors(count);
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t at = index % usual_class_count;
        colors[index] = at < 2 * strong ? pairs.colors()[at % strong * 2 + at / strong]
                                        : further_class_color(at);
    }
    return colors;
}

std::vector<Color> class_colors_from(std::span<const Color> table, std::size_t count) {
    const bool is_spread = table.size() > short_class_table && table.size() > count;
    std::vector<Color> colors(count);
    for (std::size_t index = 0; index < count; ++index) {
        // From the middle of each class's share, as the ends of a cyclic colormap are the same.
        colors[index] =
            table[is_spread ? (2 * index + 1) * table.size() / (2 * count) : index % table.size()];
    }
    return colors;
}

bool stands_for_palette(const Colormap& colormap) {
    return colormap.name() == Colormap().name();
}

/// After so many classes the colours repeat.
std::size_t palette_size(const Colormap& colormap, std::size_t names) {
    constexpr std::size_t most_names = 1 << 16;
    constexpr std::size_t spread_without_names = 20;
    if (names > most_names) {
        core::fail(ErrorKind::too_large, "classes have at most {} names, and {} were given",
                   most_names, names);
    }
    const std::size_t size = colormap.colors().size();
    if (stands_for_palette(colormap)) {
        return usual_class_count;
    }
    if (size <= short_class_table) {
        return size;
    }
    return names > 0 ? names : spread_without_names;
}

}  // namespace

Colormap class_colors(const Colormap& colormap, std::size_t count) {
    return Colormap(stands_for_palette(colormap) ? usual_class_colors(count)
                                                 : class_colors_from(colormap.colors(), count))
        .with_extremes(colormap.extremes());
}

ClassPalette::ClassPalette(const Colormap& colormap, std::size_t names)
    : colors_(class_colors(colormap, palette_size(colormap, names))) {}

ClassTable ClassPalette::table(const core::Queue& queue) {
    const auto colors = colors_.colors();
    table_is_in_.update(queue.context, [&] {
        const auto bytes = static_cast<std::int64_t>(colors.size_bytes());
        table_.reserve(queue, bytes);
        core::upload_table(queue, table_.data(), colors.data(), bytes);
    });
    return {table_.as<Pixel>(), static_cast<int>(colors.size())};
}

}  // namespace lightwell::plot
