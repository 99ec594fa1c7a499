#include <lightwell/plot/colormap.hpp>

#include <algorithm>
#include <array>
#include <charconv>

#include <fmt/format.h>

#include "core/errors.hpp"

namespace lightwell {
namespace {

struct StoredTable {
    std::string_view name;
    std::string_view hex;
};

constexpr auto stored_tables = std::to_array<StoredTable>({
#include "plot/color/colormap_tables.inc"
});

constexpr std::string_view reversed_suffix = "_r";

/// Empty if there is no such table.
std::vector<Color> stored_colors(std::string_view name) {
    std::vector<Color> colors;
    for (const StoredTable& table : stored_tables) {
        for (std::size_t at = 0; table.name == name && at < table.hex.size(); at += 6) {
            unsigned rgb = 0;
            std::from_chars(table.hex.data() + at, table.hex.data() + at + 6, rgb, 16);
            colors.push_back({static_cast<std::uint8_t>(rgb >> 16),
                              static_cast<std::uint8_t>(rgb >> 8), static_cast<std::uint8_t>(rgb)});
        }
    }
    return colors;
}

std::vector<Color> named_colors(std::string_view name) {
    const std::string_view forward =
        name.substr(0, name.size() - (name.ends_with(reversed_suffix) ? 2 : 0));
    const auto known = Colormap::names();
    if (std::find(known.begin(), known.end(), forward) == known.end()) {
        core::fail(ErrorKind::invalid_argument,
                   "unknown colormap {}; the colormaps are {}, and each with _r for its reverse",
                   core::quote(name), fmt::to_string(fmt::join(known, ", ")));
    }
    std::vector<Color> colors = stored_colors(name);
    if (colors.empty()) {
        colors = stored_colors(forward);
        std::reverse(colors.begin(), colors.end());
    }
    return colors;
}

}  // namespace

struct Colormap::Table {
    std::string name;
    std::vector<Color> colors;
    Extremes extremes{};
};

Colormap::Colormap(std::string_view name)
    : table_(std::make_shared<Table>(Table{std::string(name), named_colors(name)})) {}

Colormap::Colormap(const char* name) : Colormap(std::string_view(name != nullptr ? name : "")) {}

Colormap::Colormap(std::vector<Color> colors) {
    constexpr std::size_t max_colors = 65536;
    if (colors.empty() || colors.size() > max_colors) {
        core::fail(colors.empty() ? ErrorKind::invalid_argument : ErrorKind::too_large,
                   "a colormap has 1 to {} colours, and {} were given", max_colors, colors.size());
    }
    table_ = std::make_shared<Table>(Table{"", std::move(colors)});
}

std::span<const std::string_view> Colormap::names() {
    static const auto forward_names = [] {
        std::vector<std::string_view> found;
        for (const StoredTable& table : stored_tables) {
            if (!table.name.ends_with(reversed_suffix)) {
                found.push_back(table.name);
            }
        }
        return found;
    }();
    return forward_names;
}

std::string_view Colormap::name() const {
    return table_->name;
}

std::span<const Color> Colormap::colors() const {
    return table_->colors;
}

Colormap Colormap::with_extremes(const Extremes& extremes) const {
    Colormap result = *this;
    result.table_ = std::make_shared<Table>(Table{table_->name, table_->colors, extremes});
    return result;
}

const Colormap::Extremes& Colormap::extremes() const {
    return table_->extremes;
}

}  // namespace lightwell
