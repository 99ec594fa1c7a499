#pragma once

#include "plotting.hpp"

namespace lightwell::python {

/// The class has `add` and `update` as other layers do. Their arrays are the batch and its class
/// numbers or None, and then come the labels' texts or None.
nb::class_<Held<Images>> bind_images(nb::module_& module);

}  // namespace lightwell::python
