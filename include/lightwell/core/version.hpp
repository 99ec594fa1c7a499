#pragma once

#include <string_view>

namespace lightwell {

/// The version of the library that is loaded, as "major.minor.patch".
[[nodiscard]] std::string_view version() noexcept;

}  // namespace lightwell
