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
        .def(
            "due_on",
            [](Self self, nb::handle stream) {
                return self->due_on(from_python<Stream>({stream, "stream"}));
            },
            nb::arg().none())
        .def("cost", [](Self self) { return self->cost(); })
        .def("trouble", [](Self self) { return to_python(self->trouble()); })
        .def("is_open", [](Self self) { return self->is_open(); })
        .def("frames", [](Self self) { return self->frames(); })
        .def("set_fullscreen", [](Self self, bool enabled) { self->set_fullscreen(enabled); })
        .def("is_fullscreen", [](Self self) { return self->is_fullscreen(); })
        .def(
            "wait", [](Self self, double seconds) { return self->wait(Seconds(seconds)); },
            without_gil)
        .def(
            "flush", [](Self self, double seconds) { return self->flush(Seconds(seconds)); },
            without_gil)
        .def(
            "close_within",
            [](Self self, double seconds) { return self->close_within(Seconds(seconds)); },
            without_gil)
        .def("read", [](Self self) { return Memory(unlocked([&] { return self->read(); })); });
}

template <class Kind, class ItsOptions>
Held<Kind> open_viewer(Held<Figure>& figure, nb::handle dictionary) {
    const auto options = Options(dictionary).read_all<ItsOptions>();
    return Held(unlocked([&] { return Kind(*figure, options); }));
}

void bind_server(nb::module_& module) {
    using Self = Held<Server>&;
    bind_viewer<Server>(module, "Server")
        .def_static("open", open_viewer<Server, ServerOptions>)
        .def("url", [](Self self) { return to_python(self->url()); })
        .def("port", [](Self self) { return self->port(); })
        .def("take_instructions", [](Self self) { return to_python(self->take_instructions()); })
        .def("clients", [](Self self) { return self->clients(); });
}

void bind_relay(nb::module_& module) {
    using Self = Held<Relay>&;
    bind_viewer<Relay>(module, "Relay")
        .def_static("open", open_viewer<Relay, ViewerOptions>)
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
    bind_viewer<Viewer>(module, "Viewer").def_static("open", open_viewer<Viewer, ViewerOptions>);
    module.def("close_all_for_exit", &Viewer::close_all_for_exit, without_gil);
    bind_server(module);
    bind_relay(module);
    bind_recorder(module);
}

}  // namespace lightwell::python
