#pragma once

#include <lightwell/view/waterfall.hpp>

#include "gil.hpp"

namespace lightwell::python {

/// Fills `growing_types` with a class for curves and one for waterfalls, which it returns. Each has
/// `add(axes, (), options)` and `append`.
nb::class_<Held<Waterfall>> bind_growing_layers(nb::module_& module);

}  // namespace lightwell::python
