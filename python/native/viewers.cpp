// What shows a figure live, and what records it.

#include <lightwell/view/recorder.hpp>
#include <lightwell/view/relay.hpp>
#include <lightwell/view/server.hpp>

#include "plotting.hpp"

namespace lightwell::python {
namespace {

using Seconds = std::chrono::duration<double>;

template <class Kind>
nb::class_<Held<Kind>> bind_viewer(nb::module_& module, const char* name) {
    using Self = Held<Kind>&;
    return nb::class_<Held<Kind>>(module, name)
        .def("due", [](Self self) { return self->due(); })
        .def("is_open", [](Self self) { return self->is_open(); })
        .def("frames", [](Self self) { return self->frames(); })
        .def(
            "wait", [](Self self, double seconds) { return self->wait(Seconds(seconds)); },
            without_gil)
        .def(
            "flush", [](Self self, double seconds) { return self->flush(Seconds(seconds)); },
            without_gil)
        .def(
            "close", [](Self self) { self->close(); }, without_gil)
        .def("read", [](Self self) { return Memory(unlocked([&] { return self->read(); })); });
}

Held<Server> open_server(Held<Figure>& figure, nb::handle dictionary) {
    const auto options = Options(dictionary).read_all<ServerOptions>();
    return Held(unlocked([&] { return Server(*figure, options); }));
}

void bind_server(nb::module_& module) {
    using Self = Held<Server>&;
    bind_viewer<Server>(module, "Server")
        .def_static("open", open_server)
        .def("url", [](Self self) { return to_python(self->url()); })
        .def("port", [](Self self) { return self->port(); })
        .def("instructions", [](Self self) { return to_python(self->instructions()); })
        .def("clients", [](Self self) { return self->clients(); });
}

void bind_relay(nb::module_& module) {
    using Self = Held<Relay>&;
    bind_viewer<Relay>(module, "Relay")
        .def_static(
            "open", [](Held<Figure>& figure) { return Held(Relay(*figure)); }, without_gil)
        .def_static("script", [] { return to_python(Relay::script()); })
        .def("send",
             [](Self self, nb::handle message) {
                 self->send(from_python<std::string>({message, "a message"}));
             })
        .def("receive", [](Self self, double seconds) -> nb::object {
            const auto message = unlocked([&] { return self->receive(Seconds(seconds)); });
            if (!message) {
                return nb::none();
            }
            return nb::bytes(message->data(), message->size());
        });
}

Held<Recorder> open_recorder(Held<Figure>& figure, const nb::bytes& name, nb::handle fps) {
    const std::string path(name.c_str(), name.size());
    const auto rate = from_python<double>({fps, "fps"});
    return Held(unlocked([&] { return Recorder(*figure, path, rate); }));
}

void bind_recorder(nb::module_& module) {
    using Self = Held<Recorder>&;
    nb::class_<Held<Recorder>>(module, "Recorder")
        .def_static("open", open_recorder, nb::arg(), nb::arg(), nb::arg().none())
        .def(
            "add_frame", [](Self self) { self->add_frame(); }, without_gil)
        .def(
            "close", [](Self self) { self->close(); }, without_gil)
        .def("is_open", [](Self self) { return self->is_open(); })
        .def("frames", [](Self self) { return self->frames(); });
}

}  // namespace

void bind_viewers(nb::module_& module) {
    bind_viewer<Viewer>(module, "Viewer")
        .def_static(
            "open",
            [](Held<Figure>& figure, bool vsync, bool headless) {
                return Held(Viewer(*figure, {.vsync = vsync, .headless = headless}));
            },
            without_gil);
    bind_server(module);
    bind_relay(module);
    bind_recorder(module);
}

}  // namespace lightwell::python
