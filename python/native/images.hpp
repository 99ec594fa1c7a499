#pragma once

#include <lightwell/plot/borrow_tracker.hpp>

#include "plotting.hpp"

namespace lightwell::python {

/// The class has `add` and `update` as other layers do. Their arrays are the batch and its class
/// numbers or None, and then come the labels' texts or None. `locator_of` is given the first two.
nb::class_<Held<Images>> bind_images(nb::module_& module,
                                     BorrowTracker::Locate (*locator_of)(const nb::tuple&));

}  // namespace lightwell::python
