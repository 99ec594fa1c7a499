// Sharing with Vulkan, apart from the import of memory.

#include <lightwell/share/vulkan.hpp>

#include "exports.hpp"
#include "memory.hpp"

namespace lightwell::python {
namespace {

using Allocation = Held<vulkan::ExportedMemory>;
using Timeline = Held<vulkan::TimelineSemaphore>;

Allocation allocate_exported(nb::handle device, nb::handle bytes, nb::handle stream) {
    const auto place = from_python<Device>({device, "device"});
    const auto size = from_python<std::int64_t>({bytes, "the size"});
    const auto order = from_python<Stream>({stream, "stream"});
    return Allocation(
        unlocked([&] { return vulkan::ExportedMemory::allocate(place, size, order); }));
}

Timeline open_timeline(int descriptor, nb::handle device) {
    const auto place = from_python<Device>({device, "device"});
    return Timeline(unlocked([&] { return vulkan::TimelineSemaphore::open(descriptor, place); }));
}

template <void (vulkan::TimelineSemaphore::*step)(std::uint64_t, Stream) const>
void queue_step(Timeline& self, std::uint64_t value, nb::handle stream) {
    const auto order = from_python<Stream>({stream, "stream"});
    unlocked([&] { ((*self).*step)(value, order); });
}

}  // namespace

void bind_vulkan(nb::module_& module) {
    const auto any = nb::arg().none();
    module.def("device_uuid", [](nb::handle device) {
        const auto place = from_python<Device>({device, "device"});
        const DeviceUuid uuid = unlocked([&] { return vulkan::device_uuid(place); });
        return nb::bytes(uuid.data(), uuid.size());
    });
    module.def("find_device", [](nb::handle uuid) {
        const auto wanted = from_python<DeviceUuid>({uuid, "uuid"});
        const auto found = unlocked([&] { return vulkan::find_device(wanted); });
        return found ? nb::cast(found->index) : nb::none();
    });
    nb::class_<Allocation>(module, "ExportedMemory")
        .def_static("allocate", allocate_exported, any, any, any)
        .def("part", part_of<vulkan::ExportedMemory>)
        .def("allocation_size", [](Allocation& self) { return self->layout().allocation_size; })
        .def(
            "descriptor", [](Allocation& self) { return self->descriptor().release(); },
            without_gil);
    nb::class_<Timeline>(module, "TimelineSemaphore")
        .def_static("open", open_timeline)
        .def("wait", queue_step<&vulkan::TimelineSemaphore::wait>, any, any)
        .def("signal", queue_step<&vulkan::TimelineSemaphore::signal>, any, any);
}

}  // namespace lightwell::python
