#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lightwell/plot/color.hpp>

namespace lightwell {

/// A table of colours, each of which takes an equal share of the range. Cheap to copy.
class Colormap {
public:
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

private:
    struct Table;
    std::shared_ptr<const Table> table_;
};

}  // namespace lightwell
