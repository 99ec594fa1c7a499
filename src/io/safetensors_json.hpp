#pragma once

#include <string_view>

#include "io/safetensors_header.hpp"

namespace lightwell::io {

/// The keys and entries in a header's JSON. No number in them is negative, and nothing else about
/// them is checked. Throws `bad_file` or `too_large`.
[[nodiscard]] SafetensorsHeader parse_safetensors_json(std::string_view text);

}  // namespace lightwell::io
