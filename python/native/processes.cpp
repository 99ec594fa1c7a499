// The ring between processes.

#include <lightwell/share/process.hpp>

#include "sharing.hpp"

namespace lightwell::python {
namespace {

using Seconds = std::chrono::duration<double>;
using Sender = Held<RingSender>;
using Frame = Held<OutgoingFrame>;
using Receiver = Held<RingReceiver>;

std::filesystem::path path_of(const nb::bytes& path) {
    return std::string(path.c_str(), path.size());
}

Memory memory_of(Frame& frame, Sender& sender, nb::handle dtype, nb::handle shape,
                 nb::handle device, nb::handle stream) {
    const auto type = from_python<DType>({dtype, "dtype"});
    const auto dims = from_python<Dims>({shape, "shape"});
    return {{frame->data(), type, dims, dense_strides(type, dims),
             from_python<Stream>({stream, "stream"})},
            from_python<Device>({device, "device"}),
            std::make_shared<RingSender>(*sender)};
}

nb::object take(Receiver& self, bool latest, double timeout) {
    const std::optional<ReceivedFrame> frame = unlocked([&] {
        return latest ? self->take_latest(Seconds(timeout)) : self->take_next(Seconds(timeout));
    });
    if (!frame) {
        return nb::none();
    }
    return nb::make_tuple(frame->gl_name, frame->size, to_python(frame->shape), frame->number);
}

}  // namespace

void bind_processes(nb::module_& module) {
    const auto any = nb::arg().none();
    nb::class_<Frame>(module, "OutgoingFrame")
        .def("is_held", [](Frame& self) { return static_cast<bool>(*self); })
        .def("memory", memory_of, any, any, any, any, any)
        .def("send", [](Frame& self, nb::handle shape) {
            const auto dims = from_python<Dims>({shape, "shape"});
            return unlocked([&] { return self->send(dims); });
        });
    nb::class_<Sender>(module, "RingSender")
        .def_static(
            "listen",
            [](const nb::bytes& socket, std::int64_t bytes, nb::handle device, nb::handle slots) {
                const std::filesystem::path path = path_of(socket);
                const auto place = from_python<Device>({device, "device"});
                const int count = from_python<int>({slots, "slots"});
                return Sender(
                    unlocked([&] { return RingSender::listen(path, bytes, place, count); }));
            })
        .def(
            "acquire",
            [](Sender& self, nb::handle stream, double timeout) {
                const auto order = from_python<Stream>({stream, "stream"});
                return Frame(unlocked([&] { return self->acquire(order, Seconds(timeout)); }));
            },
            any, any)
        .def(
            "has_viewer", [](Sender& self) { return self->has_viewer(); }, without_gil);
    nb::class_<Receiver>(module, "RingReceiver")
        .def_static(
            "connect",
            [](Held<gl::Context>& context, const nb::bytes& socket, double timeout, bool strict) {
                const std::filesystem::path path = path_of(socket);
                return Receiver(unlocked([&] {
                    return RingReceiver::connect(*context, path, {Seconds(timeout), strict});
                }));
            })
        .def("take", take)
        .def(
            "is_connected", [](Receiver& self) { return self->is_connected(); }, without_gil)
        .def("route", [](Receiver& self) { return to_python(to_string(self->route())); });
}

}  // namespace lightwell::python
