#include "capi/figures.hpp"

#include <optional>

#include "options/figures.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

/// What C++ and Python set with a call each.
struct PanelSettings {
    std::optional<std::string> title;
    std::optional<std::string> x_label;
    std::optional<std::string> y_label;
    std::optional<std::string> color_bar_label;
    std::optional<AxisScale> x_scale;
    std::optional<AxisScale> y_scale;
    std::optional<Aspect> aspect;
    std::optional<Corner> legend;

    void apply_to(Axes& panel) const {
        // First, as only this can fail.
        if (x_scale || y_scale) {
            panel.set_scales(x_scale.value_or(AxisScale::linear),
                             y_scale.value_or(AxisScale::linear));
        }
        if (title) {
            panel.set_title(*title);
        }
        if (x_label || y_label) {
            panel.set_labels(x_label.value_or(""), y_label.value_or(""));
        }
        if (color_bar_label) {
            panel.set_color_bar_label(*color_bar_label);
        }
        if (aspect) {
            panel.set_aspect(*aspect);
        }
        if (legend) {
            panel.set_legend(*legend);
        }
    }
};

}  // namespace

template <>
inline constexpr auto options::table<PanelSettings> = std::tuple{
    Option{"title", &PanelSettings::title},
    Option{"xlabel", &PanelSettings::x_label},
    Option{"ylabel", &PanelSettings::y_label},
    Option{"colorbar_label", &PanelSettings::color_bar_label},
    Option{"xscale", &PanelSettings::x_scale},
    Option{"yscale", &PanelSettings::y_scale},
    Option{"aspect", &PanelSettings::aspect},
    Option{"legend", &PanelSettings::legend},
};

lightwell_status lightwell_figure_create(const lightwell_figure_options* options,
                                         lightwell_figure* figure) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(figure, "figure");
        const auto asked = read_or_default(options, "options");
        require_known_flags(asked.flags, LIGHTWELL_FIGURE_LOG_Y, "options.flags");
        const auto has = [&](std::uint32_t flag) { return (asked.flags & flag) != 0; };
        FigureOptions ours{.bare = has(LIGHTWELL_FIGURE_BARE),
                           .title = text_or_empty(asked.title),
                           .theme = has(LIGHTWELL_FIGURE_DARK) ? Theme::dark : Theme::light,
                           .scale = asked.scale != 0 ? asked.scale : 1};
        if (asked.width != 0 || asked.height != 0) {
            const Size usual = Figure(ours).size();
            ours.size = {asked.width != 0 ? asked.width : usual.width,
                         asked.height != 0 ? asked.height : usual.height};
        }
        Figure made(with_named(asked.named, ours));
        made.set_labels(text_or_empty(asked.x_label), text_or_empty(asked.y_label));
        made.set_scales(has(LIGHTWELL_FIGURE_LOG_X) ? AxisScale::log : AxisScale::linear,
                        has(LIGHTWELL_FIGURE_LOG_Y) ? AxisScale::log : AxisScale::linear);
        handle = add_new<FigureObject>(made, made.panel(0, 0), opencl::Bridge());
    });
}

lightwell_status lightwell_figure_panel(lightwell_figure figure, int32_t row, int32_t column,
                                        const char* const* named, lightwell_figure* panel) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(panel, "panel");
        const auto object = find<FigureObject>(figure);
        Axes axes = object->figure.panel(row, column);
        with_named<PanelSettings>(named).apply_to(axes);
        handle = add_new<FigureObject>(object->figure, axes, object->bridge, true);
    });
}

lightwell_status lightwell_figure_set_title(lightwell_figure figure, const char* title) {
    return guarded([&] {
        const auto object = find<FigureObject>(figure);
        object->is_one_panel ? object->panel.set_title(text_or_empty(title))
                             : object->figure.set_title(text_or_empty(title));
    });
}

lightwell_status lightwell_figure_set_limits(lightwell_figure figure, const double* x,
                                             const double* y) {
    const auto interval = [](const double* ends) {
        return ends != nullptr ? std::optional(Interval{ends[0], ends[1]}) : std::nullopt;
    };
    return guarded([&] { find<FigureObject>(figure)->panel.limits(interval(x), interval(y)); });
}

lightwell_status lightwell_figure_render(lightwell_figure figure, const lightwell_array* frame) {
    return guarded([&] {
        const auto object = find<FigureObject>(figure);
        const auto theirs = read(frame, "frame");
        if (theirs.device_kind == LIGHTWELL_DEVICE_OPENCL) {
            throw Failure(LIGHTWELL_UNSUPPORTED,
                          "a figure is not rendered into an OpenCL buffer; give a frame in the "
                          "host's memory or CUDA's");
        }
        object->figure.render(to_view(theirs));
    });
}

lightwell_status lightwell_figure_save(lightwell_figure figure, const char* path) {
    return guarded([&] { find<FigureObject>(figure)->figure.save(&required(path, "path")); });
}
