#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lightwell/plot/color.hpp>

namespace lightwell {

/// A table of colours, each of which takes an equal share of the range. Cheap to copy.
class Colormap {
public:
    /// Colours for the values that the table has no place for.
    struct Extremes {
        std::optional<Color> under{};  ///< Below the range. Defaults to the first colour.
        std::optional<Color> over{};   ///< Above the range. Defaults to the last colour.
        std::optional<Color> bad{};    ///< For NaN, unless the layer has a `nan_color`.
    };

    /// One of `names()`, or one of them followed by "_r" for its reverse. Throws
    /// `invalid_argument`, listing the names, for any other.
    Colormap(std::string_view name);
    Colormap(const char* name = "viridis");
    Colormap(const std::string& name) : Colormap(std::string_view(name)) {}

    /// Your own table of 1 to 65,536 colours, lowest value first.
    explicit Colormap(std::vector<Color> colors);

    [[nodiscard]] static std::span<const std::string_view> names();

    /// Empty for your own table.
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::span<const Color> colors() const;

    /// The same table, with these in place of its own.
    [[nodiscard]] Colormap with_extremes(const Extremes& extremes) const;
    [[nodiscard]] const Extremes& extremes() const;

private:
    struct Table;
    std::shared_ptr<const Table> table_;
};

}  // namespace lightwell
