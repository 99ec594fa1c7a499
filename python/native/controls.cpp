// A figure's controls, and the sliders of further axes. None of their calls waits, so all keep the
// GIL.

#include <lightwell/view/slices.hpp>

#include "options/further_axes.hpp"
#include "plotting.hpp"

namespace lightwell::python {
namespace {

std::string control_name(nb::handle name) {
    return from_python<std::string>({name, "a control's name"});
}

std::vector<std::string> strings_in(const nb::tuple& items, const char* name) {
    std::vector<std::string> strings;
    for (const nb::handle item : items) {
        strings.push_back(from_python<std::string>({item, name}));
    }
    return strings;
}

Held<Slider> add_slider(Held<Figure>& figure, nb::handle name, nb::handle low, nb::handle high,
                        nb::handle value, nb::handle log, bool whole) {
    return Held(figure->slider(control_name(name), from_python<double>({low, "low"}),
                               from_python<double>({high, "high"}),
                               from_python<double>({value, "a slider's value"}),
                               {.log = from_python<bool>({log, "log"}), .whole = whole}));
}

/// Calls `use` with the array's first slice, which stands for all of it meanwhile.
nb::object offer_slices(Held<Slices>& slices, nb::handle array, const nb::callable& use) {
    const auto& memory = nb::cast<const Memory&>(array);
    const Slices::Whole whole = slices->of(memory.view);
    const ArrayView slice = whole;
    Memory first;
    first.view = {memory.view.data, slice.dtype, slice.shape, slice.strides, slice.stream};
    first.is_writable = memory.is_writable;
    first.is_complex = memory.is_complex;
    first.waits_on_release = memory.waits_on_release;
    first.masked_dtype = memory.masked_dtype;
    first.known_device = memory.known_device;
    first.keeper = nb::borrow(array);
    first.tensor = memory.tensor;
    return use(nb::cast(std::move(first)));
}

void bind_slices(nb::module_& module) {
    const auto any = nb::arg().none();
    nb::class_<Held<Slices>>(module, "Slices")
        .def_static("add",
                    [](Held<Figure>& figure, const nb::tuple& names) {
                        return Held(Slices(*figure, strings_in(names, "a control's name")));
                    })
        .def("slider", [](Held<Slices>& self, int axis) { return Held(self->slider(axis)); })
        .def("offer", offer_slices);
    module.def(
        "further_axes",
        [](nb::handle shape, bool is_complex, nb::handle kind, nb::handle channel_axis) {
            return options::further_axes(from_python<Dims>({shape, "shape"}), is_complex,
                                         unless_none<options::Kind>({kind, "kind"}),
                                         unless_none<ChannelAxis>({channel_axis, "channel_axis"})
                                             .value_or(ChannelAxis::automatic));
        },
        any, any, any, any);
}

}  // namespace

void bind_controls(nb::module_& module) {
    const auto any = nb::arg().none();
    const auto given = nb::arg();
    nb::class_<Held<Slider>>(module, "Slider")
        .def_static("add", add_slider, given, any, any, any, any, any, given)
        .def("value", [](Held<Slider>& self) { return self->value(); })
        .def(
            "set_value",
            [](Held<Slider>& self, nb::handle value) {
                self->set_value(from_python<double>({value, "a slider's value"}));
            },
            any);
    nb::class_<Held<Toggle>>(module, "Toggle")
        .def_static(
            "add",
            [](Held<Figure>& figure, nb::handle name, nb::handle value) {
                return Held(figure->toggle(control_name(name),
                                           from_python<bool>({value, "a toggle's value"})));
            },
            given, any, any)
        .def("value", [](Held<Toggle>& self) { return self->value(); })
        .def(
            "set_value",
            [](Held<Toggle>& self, nb::handle value) {
                self->set_value(from_python<bool>({value, "a toggle's value"}));
            },
            any);
    nb::class_<Held<Button>>(module, "Button")
        .def_static(
            "add",
            [](Held<Figure>& figure, nb::handle name) {
                return Held(figure->button(control_name(name)));
            },
            given, any)
        .def("pressed", [](Held<Button>& self) { return self->pressed(); });
    nb::class_<Held<Choice>>(module, "Choice")
        .def_static(
            "add",
            [](Held<Figure>& figure, nb::handle name, const nb::tuple& choices, nb::handle value) {
                return Held(figure->choice(control_name(name), strings_in(choices, "a choice"),
                                           unless_none<std::string>({value, "value"})));
            },
            given, any, given, any)
        .def("index", [](Held<Choice>& self) { return self->index(); })
        .def("set_value", [](Held<Choice>& self, nb::handle value) {
            self->set_value(from_python<std::string>({value, "value"}));
        });
    bind_slices(module);
}

}  // namespace lightwell::python
