#pragma once

#include <string>
#include <string_view>

/// The scripts of page/, which are built into the library. No user's text ever goes into them.
namespace lightwell::view {

[[nodiscard]] std::string page_html(std::string_view nonce);
[[nodiscard]] std::string widget_module();

}  // namespace lightwell::view
