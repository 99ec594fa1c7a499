#pragma once

#include <lightwell/share/descriptor.hpp>

#include "options.hpp"

namespace lightwell::python {

// clang-format off
template <> DescriptorKind from_python(Argument argument);
/// A dictionary of its fields.
template <> MemoryLayout from_python(Argument argument);
/// None, or its kind and a descriptor, which is copied.
template <> Fence from_python(Argument argument);
// clang-format on

}  // namespace lightwell::python
