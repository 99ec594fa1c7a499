#pragma once

#include <lightwell/share/descriptor.hpp>

#include "memory.hpp"
#include "options.hpp"

namespace lightwell::python {

// clang-format off
template <> DescriptorKind from_python(Argument argument);
template <> DeviceUuid from_python(Argument argument);
/// A dictionary of its fields.
template <> MemoryLayout from_python(Argument argument);
/// None, or its kind and a descriptor, which is copied.
template <> Fence from_python(Argument argument);
// clang-format on

/// An array at the start of imported or exported memory, which it keeps alive.
template <class Owner>
[[nodiscard]] Memory part_of(Held<Owner>& owner, nb::handle dtype, nb::handle shape) {
    return Memory(
        owner->array(from_python<DType>({dtype, "dtype"}), from_python<Dims>({shape, "shape"})),
        owner->device(), std::make_shared<Owner>(*owner));
}

void bind_vulkan(nb::module_& module);

}  // namespace lightwell::python
