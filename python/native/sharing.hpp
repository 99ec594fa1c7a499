#pragma once

#include <lightwell/share/batch.hpp>
#include <lightwell/share/ring.hpp>

#include "bindings.hpp"
#include "memory.hpp"
#include "options.hpp"

namespace lightwell::python {

// clang-format off
template <> Access from_python(Argument argument);
template <> Route from_python(Argument argument);
template <> TextureKind from_python(Argument argument);
template <> PixelFormat from_python(Argument argument);
template <> TexelOffset from_python(Argument argument);
// clang-format on

[[nodiscard]] ShareOptions share_options(nb::handle dictionary);
[[nodiscard]] TransferOptions transfer_options(nb::handle dictionary);
[[nodiscard]] nb::object to_python(const RouteReport& report);

/// Adds what buffers and textures have in common.
template <class T>
void bind_shared(nb::class_<Held<T>>& type) {
    using Self = Held<T>&;
    type.def(
            "gl_name", [](Self self) { return self->gl_name(); }, without_gil)
        .def(
            "is_mapped", [](Self self) { return self->is_mapped(); }, without_gil)
        .def("route_report",
             [](Self self) { return to_python(unlocked([&] { return self->route_report(); })); })
        .def(
            "prepare",
            [](Self self, nb::handle stream) {
                const auto order = from_python<Stream>({stream, "stream"});
                unlocked([&] { self->prepare(order); });
            },
            nb::arg().none())
        .def(
            "refresh", [](Self self) { self->refresh(); }, without_gil)
        .def(
            "close", [](Self self) { self->close(); }, without_gil);
}

/// One object during one mapping, and the mapping itself unless a batch has that.
template <class Contents>
struct MappedObject {
    Contents contents;
    UniqueMapping<Contents> mapping;

    explicit MappedObject(UniqueMapping<Contents> owned)
        : contents(static_cast<const Contents&>(owned)), mapping(std::move(owned)) {}
    explicit MappedObject(const Contents& borrowed) : contents(borrowed) {}
};

void bind_textures(nb::module_& module);
void bind_opencl(nb::module_& module);
void bind_exports(nb::module_& module);
void bind_processes(nb::module_& module);

}  // namespace lightwell::python
