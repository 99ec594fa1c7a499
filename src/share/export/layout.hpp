#pragma once

#include <lightwell/share/descriptor.hpp>

namespace lightwell::share {

/// All of `check_layout` that needs no driver: it leaves out the size of opaque memory.
void check_bounds(int descriptor, const MemoryLayout& layout);

}  // namespace lightwell::share
