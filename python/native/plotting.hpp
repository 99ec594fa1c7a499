#pragma once

#include <lightwell/view/figure.hpp>

#include "bindings.hpp"
#include "memory.hpp"
#include "options.hpp"

namespace lightwell::python {

// clang-format off
/// Four bytes.
template <> Color from_python(Argument argument);
template <> Interval from_python(Argument argument);
// clang-format on

}  // namespace lightwell::python
