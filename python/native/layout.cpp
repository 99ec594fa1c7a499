// Limits, ticks, grids and colour bars, and a figure's grid of panels.

#include "plotting.hpp"

namespace lightwell::python {

namespace {

/// None changes nothing, and an end that is None follows the data.
std::optional<Ends> ends_from(Argument argument) {
    if (argument.value.is_none()) {
        return std::nullopt;
    }
    const nb::tuple ends = items_of(argument, 2, "a pair of numbers");
    return Ends{unless_none<double>({ends[0], argument.name}),
                unless_none<double>({ends[1], argument.name})};
}

/// `at` is a list, or None for automatic ticks.
void set_ticks(Held<Axes>& self, bool is_y, nb::handle at, nb::handle labels) {
    if (at.is_none()) {
        unlocked([&] { is_y ? self->set_y_ticks(std::nullopt) : self->set_x_ticks(std::nullopt); });
        return;
    }
    std::vector<double> places;
    for (const nb::handle place : at) {
        places.push_back(from_python<double>({place, "a tick's place"}));
    }
    const auto names = from_python<std::vector<std::string>>({labels, "a tick's label"});
    unlocked([&] { is_y ? self->set_y_ticks(places, names) : self->set_x_ticks(places, names); });
}

void bind_axis_settings(nb::class_<Held<Axes>> axes) {
    using Self = Held<Axes>&;
    const auto any = nb::arg().none();
    axes.def(
            "set_limits",
            [](Self self, nb::handle x, nb::handle y) {
                const std::array ends{ends_from({x, "x"}), ends_from({y, "y"})};
                unlocked([&] { self->set_limits(ends[0], ends[1]); });
            },
            any, any)
        .def("scales",
             [](Self self) {
                 const auto [x, y] = self->scales();
                 return nb::make_tuple(to_python(options::name_of(x)),
                                       to_python(options::name_of(y)));
             })
        .def("set_ticks", set_ticks, nb::arg(), any, any)
        .def(
            "set_grid",
            [](Self self, nb::handle axis) {
                const auto which = from_python<WhichAxes>({axis, "axis"});
                unlocked([&] { self->set_grid(which); });
            },
            any)
        .def(
            "set_colorbar",
            [](Self self, nb::handle mode) {
                const auto chosen = from_python<ColorBarMode>({mode, "colorbar"});
                unlocked([&] { self->set_color_bar(chosen); });
            },
            any);
}

void bind_panel_grid(nb::class_<Held<Figure>> figure) {
    using Self = Held<Figure>&;
    figure
        .def(
            "add_panel", [](Self self) { return Held(self->add_panel()); }, without_gil)
        .def("panel_grid", [](Self self) {
            const PanelGrid grid = unlocked([&] { return self->panel_grid(); });
            return nb::make_tuple(grid.rows, grid.columns, grid.panels);
        });
}

}  // namespace

void bind_layout(nb::module_& module) {
    bind_axis_settings(nb::borrow<nb::class_<Held<Axes>>>(module.attr("Axes")));
    bind_panel_grid(nb::borrow<nb::class_<Held<Figure>>>(module.attr("Figure")));
}

}  // namespace lightwell::python
