// Descriptors: export, and import into the host, CUDA and OpenGL.

#include "exports.hpp"

#include <fcntl.h>

#include <algorithm>

#include <lightwell/share/export.hpp>
#include <lightwell/share/import.hpp>

#include "sharing.hpp"

namespace lightwell::python {
namespace {

/// Calls `visit(name, field)` for each of the layout's plain numbers.
template <class Layout, class Visit>
void for_each_number(Layout& layout, const Visit& visit) {
    visit("allocation_size", layout.allocation_size);
    visit("offset", layout.offset);
    visit("size", layout.size);
    visit("internal_format", layout.internal_format);
    visit("first_level", layout.first_level);
    visit("levels", layout.levels);
    visit("first_layer", layout.first_layer);
    visit("layers", layout.layers);
    visit("width", layout.width);
    visit("height", layout.height);
    visit("depth", layout.depth);
    visit("stride", layout.stride);
    visit("modifier", layout.modifier);
    visit("channels", layout.channels);
    visit("gl_target", layout.gl_target);
    visit("level", layout.level);
}

nb::object bytes_of(std::span<const std::uint8_t> bytes) {
    return nb::bytes(bytes.data(), bytes.size());
}

nb::object bytes_or_none(const std::optional<DeviceUuid>& uuid) {
    return uuid ? bytes_of(*uuid) : nb::none();
}

nb::object fields_of(const MemoryLayout& layout) {
    nb::dict fields;
    for_each_number(layout, [&](const char* name, auto value) { fields[name] = value; });
    fields["kind"] = to_python(to_string(layout.kind));
    fields["dtype"] = to_python(to_string(layout.dtype));
    fields["device_uuid"] = bytes_or_none(layout.device_uuid);
    return fields;
}

}  // namespace

template <>
DescriptorKind from_python(Argument argument) {
    using enum DescriptorKind;
    return choose<DescriptorKind>(argument,
                                  {{"dma_buf", dma_buf}, {"opaque", opaque}, {"memfd", memfd}});
}

template <>
DeviceUuid from_python(Argument argument) {
    DeviceUuid uuid{};
    if (!nb::isinstance<nb::bytes>(argument.value) || nb::len(argument.value) != uuid.size()) {
        wrong_type(argument, "16 bytes");
    }
    std::copy_n(nb::borrow<nb::bytes>(argument.value).c_str(), uuid.size(), uuid.begin());
    return uuid;
}

template <>
MemoryLayout from_python(Argument argument) {
    const nb::handle fields = argument.value;
    MemoryLayout layout;
    for_each_number(layout, [&](const char* name, auto& value) {
        if (!nb::try_cast(fields[name], value)) {
            throw Error(ErrorKind::invalid_argument,
                        std::string("the layout's ") + name + " is no integer in its range");
        }
    });
    Options(fields).read("kind", layout.kind);
    Options(fields).read("dtype", layout.dtype);
    if (const nb::object uuid = fields["device_uuid"]; !uuid.is_none()) {
        layout.device_uuid = from_python<DeviceUuid>({uuid, "the layout's device_uuid"});
    }
    Options(fields).read("dedicated", layout.dedicated);
    return layout;
}

template <>
Fence from_python(Argument argument) {
    if (argument.value.is_none()) {
        return {};
    }
    const nb::tuple items = items_of(argument, 2, "a Fence");
    Fence fence{
        choose<FenceKind>({items[0], "the fence's kind"},
                          {{"sync_file", FenceKind::sync_file},
                           {"opaque_semaphore", FenceKind::opaque_semaphore}}),
        FileDescriptor(fcntl(from_python<int>({items[1], "the fence's fd"}), F_DUPFD_CLOEXEC, 0))};
    if (!fence.descriptor) {
        throw Error(ErrorKind::invalid_argument, "the fence's descriptor is not open");
    }
    return fence;
}

namespace {

using Context = Held<gl::Context>;
using Exported = Held<Export>;

ExportOptions export_options(nb::handle dictionary) {
    const Options given(dictionary);
    ExportOptions options;
    given.read("level", options.level);
    given.read("access", options.access);
    given.read("allow_shadow", options.allow_shadow);
    given.read("kind", options.kind);
    return options;
}

template <class Object>
Exported export_shared(Held<Object>& object, nb::handle dictionary) {
    const ExportOptions options = export_options(dictionary);
    return Exported(unlocked([&] { return Export::of(*object, options); }));
}

nb::object flush(const nb::list& natives, nb::handle direction, bool wants_fence) {
    std::vector<Export> exports;
    for (const nb::handle native : natives) {
        exports.push_back(*nb::cast<Exported&>(native));
    }
    using enum FlushDirection;
    const FlushOptions options{
        direction.is_none()
            ? by_access
            : choose<FlushDirection>({direction, "to"}, {{"importer", to_importer}, {"gl", to_gl}}),
        wants_fence};
    Fence fence = unlocked([&] { return Export::flush(exports, options); });
    if (fence.kind == FenceKind::none) {
        return nb::none();
    }
    return nb::make_tuple(fence.kind == FenceKind::sync_file ? "sync_file" : "opaque_semaphore",
                          fence.descriptor.release());
}

nb::object device_info(Context& context) {
    const DeviceInfo info = unlocked([&] { return query_device(*context); });
    const auto known = [](std::optional<std::uint32_t> id) {
        return id ? nb::cast(*id) : nb::none();
    };
    nb::object pci = nb::none();
    if (const auto& at = info.pci) {
        pci = nb::make_tuple(at->segment, at->bus, at->device, at->function);
    }
    return nb::make_tuple(pci, known(info.vendor_id), known(info.device_id),
                          bytes_or_none(info.uuid), bytes_of(info.driver_data));
}

void bind_imports(nb::module_& module) {
    using InMemory = Held<ImportedMemory>;
    using InGl = Held<ImportedObject>;
    const auto any = nb::arg().none();
    nb::class_<InMemory>(module, "ImportedMemory")
        .def_static(
            "open",
            [](int descriptor, nb::handle layout, nb::handle stream) {
                const auto described = from_python<MemoryLayout>({layout, "layout"});
                const auto order = from_python<Stream>({stream, "stream"});
                return InMemory(
                    unlocked([&] { return ImportedMemory::open(descriptor, described, order); }));
            },
            any, any, any)
        .def("memory",
             [](InMemory& self) {
                 return Memory(self->array(), self->device(),
                               std::make_shared<ImportedMemory>(*self));
             })
        .def("part", part_of<ImportedMemory>)
        .def(
            "wait",
            [](InMemory& self, nb::handle fence) {
                const auto awaited = from_python<Fence>({fence, "fence"});
                unlocked([&] { self->wait(awaited, self->array().stream); });
            },
            any);
    nb::class_<InGl>(module, "ImportedObject")
        .def_static("open",
                    [](Context& context, int descriptor, nb::handle layout) {
                        const auto described = from_python<MemoryLayout>({layout, "layout"});
                        return InGl(unlocked(
                            [&] { return ImportedObject::open(*context, descriptor, described); }));
                    })
        .def("gl_target", [](InGl& self) { return self->gl_target(); })
        .def(
            "gl_name", [](InGl& self) { return self->gl_name(); }, without_gil)
        .def(
            "wait",
            [](InGl& self, nb::handle fence) {
                const auto awaited = from_python<Fence>({fence, "fence"});
                unlocked([&] { self->wait(awaited); });
            },
            any);
}

}  // namespace

void bind_exports(nb::module_& module) {
    nb::class_<Exported>(module, "Export")
        .def_static(
            "of_name",
            [](Context& context, std::uint32_t target, std::uint32_t name, nb::handle dictionary) {
                const ExportOptions options = export_options(dictionary);
                return Exported(
                    unlocked([&] { return Export::of(*context, target, name, options); }));
            })
        .def_static("of_buffer", export_shared<Buffer>)
        .def_static("of_texture", export_shared<Texture>)
        .def_static("flush", flush, nb::arg(), nb::arg().none(), nb::arg())
        .def(
            "descriptor", [](Exported& self) { return self->descriptor().release(); }, without_gil)
        .def("facts", [](Exported& self) {
            return nb::make_tuple(fields_of(self->layout()), self->is_shadow(),
                                  bytes_of(self->driver_data()));
        });
    module.def("device_info", device_info);
    bind_imports(module);
    bind_vulkan(module);
}

}  // namespace lightwell::python
