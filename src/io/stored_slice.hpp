#pragma once

#include "io/stored_array.hpp"

namespace lightwell::io {

/// The slice at `index` along the first axes, as if the file held only that. The parts of complex
/// numbers count as no axis. Throws `invalid_argument` if there is no such slice.
[[nodiscard]] OpenArray slice_of(OpenArray whole, const Dims& index);

}  // namespace lightwell::io
