// A window for the user's own pixels.

#include <lightwell/core/error.hpp>
#include <lightwell/core/streams.hpp>
#include <lightwell/view/window.hpp>

#include "handlers.hpp"
#include "plotting.hpp"
#include "sharing.hpp"

namespace lightwell::python {
namespace {

using HeldWindow = Held<Window>&;
using HeldPixels = Held<MappedObject<MappedBuffer>>;

Held<Window> open_window(nb::handle dimensions, nb::handle dictionary) {
    const auto size = from_python<Size>({dimensions, "size"});
    const Options given(dictionary);
    PixelWindowOptions options;
    given.read("title", options.title);
    given.read("vsync", options.vsync);
    given.read("fullscreen", options.fullscreen);
    given.read("headless", options.headless);
    given.read("dtype", options.dtype);
    given.read("resize_frames", options.resize_frames);
    given.read("device", options.device);
    return Held(unlocked([&] { return Window(size, options); }));
}

/// Without its context a mapping ends at the next `present`, which saves making that current now.
/// But the default stream then takes over, so a frame on another one ends here.
void publish(HeldWindow self, HeldPixels& frame) {
    std::optional<gl::CurrentScope> scope;
    const Mapping mapping = std::move(frame->mapping);
    try {
        if (mapping.stream().cuda_handle() != nullptr) {
            scope.emplace(self->context());
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): `present` tells of a lost display
    }
}

/// That of the thread's CUDA context, or with none the first.
int current_gpu() {
    return ordinal_of(device_of({nullptr, DType::uint8, {0}, {}, Stream::cuda()}));
}

}  // namespace

void bind_windows(nb::module_& module) {
    const auto any = nb::arg().none();
    nb::class_<Held<Window>>(module, "Window")
        .def_static("open", open_window, any, any)
        .def_static("current_gpu", current_gpu, without_gil)
        .def(
            "next_frame",
            [](HeldWindow self, nb::handle stream) {
                const auto order = from_python<Stream>({stream, "stream"});
                return HeldPixels(MappedObject(unlocked([&] { return self->next_frame(order); })));
            },
            any)
        .def("publish", publish, without_gil)
        .def(
            "present", [](HeldWindow self) { self->present(); }, without_gil)
        .def(
            "close", [](HeldWindow self) { self->close(); }, without_gil)
        .def("read", [](HeldWindow self) { return Memory(unlocked([&] { return self->read(); })); })
        .def("listen",
             [](HeldWindow self, std::uint64_t token) {
                 self->on_key(key_handler(call_back, token));
                 self->on_key_release(key_release_handler(call_back, token));
                 self->on_mouse(mouse_handler(call_back, token));
             })
        .def(
            "set_title",
            [](HeldWindow self, nb::handle title) {
                self->set_title(from_python<std::string>({title, "a title"}));
            },
            any)
        .def("set_vsync", [](HeldWindow self, bool enabled) { self->set_vsync(enabled); })
        .def(
            "set_fullscreen", [](HeldWindow self, bool enabled) { self->set_fullscreen(enabled); },
            without_gil)
        .def("is_fullscreen", [](HeldWindow self) { return self->is_fullscreen(); })
        .def("is_open", [](HeldWindow self) { return self->is_open(); })
        .def("due", [](HeldWindow self) { return self->due(); })
        .def(
            "size",
            [](HeldWindow self) { return nb::make_tuple(self->size().width, self->size().height); })
        .def("route", [](HeldWindow self) { return to_python(to_string(self->route())); })
        .def("context", [](HeldWindow self) { return Held(self->context()); });
}

}  // namespace lightwell::python
