#pragma once

#include <cstddef>
#include <string>

#include <lightwell/view/figure.hpp>

namespace lightwell::view {

inline constexpr std::size_t longest_view_name = 256;

/// The given name, or else the start of the figure's title, or else "figure-N".
/// Throws `invalid_argument` or `too_large`.
[[nodiscard]] std::string choose_name(const Figure& figure, const std::string& given);

}  // namespace lightwell::view
