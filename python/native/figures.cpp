// Figures and their axes.

#include <lightwell/view/texture_sink.hpp>

#include "handlers.hpp"
#include "plotting.hpp"
#include "steps.hpp"

namespace lightwell::python {

namespace {

/// Converts one argument, which the user knows as `name`, and passes it on without the GIL.
template <class Object, class Value>
auto setter(void (Object::*set)(Value), const char* name) {
    return [set, name](Held<Object>& self, nb::handle value) {
        auto converted = from_python<std::remove_cvref_t<Value>>({value, name});
        unlocked([&] { ((*self).*set)(std::move(converted)); });
    };
}

Held<Text> add_text(Held<Axes>& self, nb::handle text, nb::handle dictionary) {
    const auto options = Options(dictionary).read_all<TextOptions>();
    const auto words = from_python<std::string>({text, "text"});
    return Held(unlocked([&] { return self->text(words, options); }));
}

void bind_axes(nb::module_& module) {
    using Self = Held<Axes>&;
    const auto any = nb::arg().none();
    bind_text(
        nb::class_<Held<Text>>(module, "Text").def("update", setter(&Text::update, "text"), any));
    nb::class_<Held<Axes>>(module, "Axes")
        .def("text", add_text, any, any)
        .def(
            "clear", [](Self self) { self->clear(); }, without_gil)
        .def("limits",
             [](Self self) {
                 const auto [x, y] = unlocked([&] { return self->limits(); });
                 return nb::make_tuple(nb::make_tuple(x.from, x.to), nb::make_tuple(y.from, y.to));
             })
        .def(
            "set_scales",
            [](Self self, nb::handle x, nb::handle y) {
                const std::array scales{from_python<AxisScale>({x, "a scale"}),
                                        from_python<AxisScale>({y, "a scale"})};
                unlocked([&] { self->set_scales(scales[0], scales[1]); });
            },
            any, any)
        .def(
            "set_labels",
            [](Self self, nb::handle x, nb::handle y) {
                const std::array labels{from_python<std::string>({x, "a label"}),
                                        from_python<std::string>({y, "a label"})};
                unlocked([&] { self->set_labels(labels[0], labels[1]); });
            },
            any, any)
        .def("set_aspect", setter(&Axes::set_aspect, "aspect"), any)
        .def("set_title", setter(&Axes::set_title, "a title"), any)
        .def("set_subtitle", setter(&Axes::set_subtitle, "a subtitle"), any)
        .def("set_colorbar_label", setter(&Axes::set_color_bar_label, "a label"), any)
        .def("set_legend", setter(&Axes::set_legend, "loc"), any);
}

/// The handler runs on a viewer's thread.
template <auto set, auto make_handler>
void listen(Held<Figure>& self, std::uint64_t token) {
    ((*self).*set)(make_handler(call_from_own_thread, token));
}

Held<Figure> create_figure(nb::handle dictionary) {
    const auto options = Options(dictionary).read_all<FigureOptions>();
    return Held(unlocked([&] { return Figure(options); }));
}

void bind_figure(nb::module_& module) {
    using Self = Held<Figure>&;
    const auto any = nb::arg().none();
    nb::class_<Held<Figure>>(module, "Figure")
        .def_static("create", create_figure)
        .def(
            "panel", [](Self self, int row, int column) { return Held(self->panel(row, column)); },
            without_gil)
        .def("set_title", setter(&Figure::set_title, "a title"), any)
        .def("set_theme", setter(&Figure::set_theme, "theme"), any)
        .def("size",
             [](Self self) {
                 const Size size = unlocked([&] { return self->size(); });
                 return nb::make_tuple(size.width, size.height);
             })
        .def(
            "device", [](Self self) { return ordinal_of(self->device()); }, without_gil)
        .def("is_paused", [](Self self) { return self->is_paused(); })
        .def("render",
             [](Self self, nb::handle dtype) {
                 const auto type = from_python<DType>({dtype, "dtype"});
                 return Memory(unlocked([&] { return self->render(type); }));
             })
        .def("render_into",
             [](Self self, const Memory& memory) {
                 const MutableArrayView frame = memory.target();
                 unlocked([&] { self->render(frame); });
             })
        .def("save",
             [](Self self, const nb::bytes& name) {
                 const std::string path(name.c_str(), name.size());
                 unlocked([&] { self->save(path); });
             })
        .def("listen_to_keys", listen<&Figure::on_key, key_handler>, without_gil)
        .def("listen_to_key_releases", listen<&Figure::on_key_release, key_release_handler>,
             without_gil)
        .def("listen_to_mouse", listen<&Figure::on_mouse, mouse_handler>, without_gil);
}

void bind_texture_sink(nb::module_& module) {
    nb::class_<Held<TextureSink>>(module, "TextureSink")
        .def_static("create",
                    [](Held<Figure>& figure, std::uint32_t name, nb::handle dictionary) {
                        const auto options = Options(dictionary).read_all<TextureSinkOptions>();
                        return Held(unlocked([&] { return TextureSink(*figure, name, options); }));
                    })
        .def(
            "draw", [](Held<TextureSink>& self) { self->draw(); }, without_gil);
}

}  // namespace

void bind_figures(nb::module_& module) {
    bind_axes(module);
    bind_figure(module);
    bind_layout(module);
    bind_texture_sink(module);
    bind_steps(module);
}

}  // namespace lightwell::python
