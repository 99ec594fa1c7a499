#include <optional>
#include <string>
#include <vector>

#include <lightwell/share/opencl.hpp>
#include <lightwell/view/figure.hpp>
#include <lightwell/view/viewer.hpp>

#include "capi/boundary.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

struct FigureObject {
    static constexpr std::string_view noun = "a figure";
    Figure figure;
    opencl::Bridge bridge;
};

template <class Layer>
struct LayerObject {
    static constexpr std::string_view noun = std::is_same_v<Layer, Image>  ? "an image"
                                             : std::is_same_v<Layer, Line> ? "a line"
                                                                           : "a scatter plot";
    Layer layer;
    opencl::Bridge bridge;
    bool borrows;
};

struct ViewerObject {
    static constexpr std::string_view noun = "a viewer";
    Viewer viewer;
};

/// The arrays of one call. Those of OpenCL are fetched, and kept until the call ends.
class Inputs {
public:
    Inputs(const opencl::Bridge& bridge, bool borrows) : bridge_(bridge), borrows_(borrows) {}

    [[nodiscard]] ArrayView get(const lightwell_array* theirs, std::string_view name) {
        const auto array = read(theirs, name);
        const ArrayView view = to_view(array);
        if (array.device_kind != LIGHTWELL_DEVICE_OPENCL) {
            return view;
        }
        if (borrows_) {
            reject("an OpenCL array cannot be borrowed; leave LIGHTWELL_PLOT_BORROW out");
        }
        return fetched_.emplace_back(bridge_.fetch({.buffer = static_cast<_cl_mem*>(array.data),
                                                    .dtype = view.dtype,
                                                    .shape = view.shape,
                                                    .strides = view.strides,
                                                    .stream = view.stream,
                                                    .offset = array.offset}));
    }

    [[nodiscard]] std::optional<ArrayView> get_if_given(const lightwell_array* theirs,
                                                        std::string_view name) {
        return theirs != nullptr ? std::optional(get(theirs, name)) : std::nullopt;
    }

    [[nodiscard]] Points points(const lightwell_array* x, const lightwell_array* y,
                                const lightwell_array* values) {
        return {
            .x = get(x, "x"), .y = get_if_given(y, "y"), .values = get_if_given(values, "values")};
    }

private:
    const opencl::Bridge& bridge_;
    bool borrows_;
    std::vector<opencl::Fetched> fetched_;
};

std::string text(const char* theirs) {
    return theirs != nullptr ? theirs : "";
}

struct PlotOptions : lightwell_plot_options {
    [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
    [[nodiscard]] Color rgba() const { return {color[0], color[1], color[2], color[3]}; }

    /// What images and points have in common.
    template <class Options>
    [[nodiscard]] Options coloring() const {
        Options options;
        if (colormap != nullptr) {
            options.colormap = colormap;
        }
        options.vmin = has(LIGHTWELL_PLOT_HAS_VMIN) ? std::optional(vmin) : std::nullopt;
        options.vmax = has(LIGHTWELL_PLOT_HAS_VMAX) ? std::optional(vmax) : std::nullopt;
        options.norm = has(LIGHTWELL_PLOT_LOG_COLORS) ? Norm::log : Norm::linear;
        options.copy = !has(LIGHTWELL_PLOT_BORROW);
        return options;
    }
};

/// `plot(figure, inputs, options)` returns the new layer.
template <class Plot>
lightwell_status add_layer(lightwell_figure figure, const lightwell_plot_options* theirs,
                           lightwell_layer* layer, const Plot& plot) {
    return guarded([&] {
        if (layer != nullptr) {
            *layer = 0;
        }
        const auto object = find<FigureObject>(figure);
        const PlotOptions options{read_or_default(theirs, "options")};
        require_known_flags(options.flags, LIGHTWELL_PLOT_DENSITY, "options.flags");
        const bool borrows = options.has(LIGHTWELL_PLOT_BORROW);
        Inputs inputs(object->bridge, borrows);
        const auto added = plot(object->figure, inputs, options);
        using Object = LayerObject<std::remove_const_t<decltype(added)>>;
        if (layer != nullptr) {
            *layer = add_new<Object>(added, object->bridge, borrows);
        }
    });
}

template <class Layer, class Update>
lightwell_status update_layer(lightwell_layer layer, const Update& update) {
    return guarded([&] {
        const auto object = find<LayerObject<Layer>>(layer);
        Inputs inputs(object->bridge, object->borrows);
        update(object->layer, inputs);
    });
}

}  // namespace

lightwell_status lightwell_figure_create(const lightwell_figure_options* options,
                                         lightwell_figure* figure) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(figure, "figure");
        const auto asked = read_or_default(options, "options");
        require_known_flags(asked.flags, LIGHTWELL_FIGURE_LOG_Y, "options.flags");
        const auto has = [&](std::uint32_t flag) { return (asked.flags & flag) != 0; };
        FigureOptions ours{.bare = has(LIGHTWELL_FIGURE_BARE),
                           .title = text(asked.title),
                           .theme = has(LIGHTWELL_FIGURE_DARK) ? Theme::dark : Theme::light,
                           .scale = asked.scale != 0 ? asked.scale : 1};
        if (asked.width != 0 || asked.height != 0) {
            const Size usual = Figure(ours).size();
            ours.size = {asked.width != 0 ? asked.width : usual.width,
                         asked.height != 0 ? asked.height : usual.height};
        }
        Figure made(ours);
        made.set_labels(text(asked.x_label), text(asked.y_label));
        made.set_scales(has(LIGHTWELL_FIGURE_LOG_X) ? AxisScale::log : AxisScale::linear,
                        has(LIGHTWELL_FIGURE_LOG_Y) ? AxisScale::log : AxisScale::linear);
        handle = add_new<FigureObject>(made, opencl::Bridge());
    });
}

lightwell_status lightwell_figure_image(lightwell_figure figure, const lightwell_array* array,
                                        const lightwell_plot_options* options,
                                        lightwell_layer* layer) {
    return add_layer(figure, options, layer, [&](Axes& axes, Inputs& in, const PlotOptions& asked) {
        auto ours = asked.coloring<ImageOptions>();
        ours.origin = asked.has(LIGHTWELL_PLOT_ORIGIN_LOWER) ? Origin::lower : Origin::upper;
        if (asked.has(LIGHTWELL_PLOT_HAS_EXTENT)) {
            ours.extent = {asked.extent[0], asked.extent[1], asked.extent[2], asked.extent[3]};
        }
        return axes.image(in.get(array, "array"), ours);
    });
}

lightwell_status lightwell_figure_scatter(lightwell_figure figure, const lightwell_array* x,
                                          const lightwell_array* y, const lightwell_array* values,
                                          const lightwell_plot_options* options,
                                          lightwell_layer* layer) {
    return add_layer(figure, options, layer, [&](Axes& axes, Inputs& in, const PlotOptions& asked) {
        auto ours = asked.coloring<ScatterOptions>();
        ours.mode = asked.has(LIGHTWELL_PLOT_DENSITY) ? ScatterMode::density : ScatterMode::markers;
        ours.size = asked.size != 0 ? asked.size : ours.size;
        ours.label = text(asked.label);
        if (asked.has(LIGHTWELL_PLOT_HAS_COLOR)) {
            ours.color = asked.rgba();
        }
        return axes.scatter(in.points(x, y, values), ours);
    });
}

lightwell_status lightwell_figure_line(lightwell_figure figure, const lightwell_array* x,
                                       const lightwell_array* y,
                                       const lightwell_plot_options* options,
                                       lightwell_layer* layer) {
    return add_layer(figure, options, layer, [&](Axes& axes, Inputs& in, const PlotOptions& asked) {
        LineOptions ours{.copy = !asked.has(LIGHTWELL_PLOT_BORROW)};
        ours.width = asked.size != 0 ? asked.size : ours.width;
        if (asked.label != nullptr) {
            ours.labels = {asked.label};
        }
        if (asked.has(LIGHTWELL_PLOT_HAS_COLOR)) {
            ours.colors = {asked.rgba()};
        }
        const ArrayView heights = in.get(y, "y");
        return x != nullptr ? axes.line(in.get(x, "x"), heights, ours) : axes.line(heights, ours);
    });
}

lightwell_status lightwell_image_update(lightwell_layer layer, const lightwell_array* array) {
    return update_layer<Image>(
        layer, [&](Image& image, Inputs& in) { image.update(in.get(array, "array")); });
}

lightwell_status lightwell_scatter_update(lightwell_layer layer, const lightwell_array* x,
                                          const lightwell_array* y, const lightwell_array* values) {
    return update_layer<Scatter>(
        layer, [&](Scatter& scatter, Inputs& in) { scatter.update(in.points(x, y, values)); });
}

lightwell_status lightwell_line_update(lightwell_layer layer, const lightwell_array* x,
                                       const lightwell_array* y) {
    return update_layer<Line>(layer, [&](Line& line, Inputs& in) {
        const ArrayView heights = in.get(y, "y");
        x != nullptr ? line.update(in.get(x, "x"), heights) : line.update(heights);
    });
}

lightwell_status lightwell_figure_set_limits(lightwell_figure figure, const double* x,
                                             const double* y) {
    const auto interval = [](const double* ends) {
        return ends != nullptr ? std::optional(Interval{ends[0], ends[1]}) : std::nullopt;
    };
    return guarded([&] { find<FigureObject>(figure)->figure.limits(interval(x), interval(y)); });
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

lightwell_status lightwell_figure_show(lightwell_figure figure) {
    return guarded([&] { find<FigureObject>(figure)->figure.show(); });
}

lightwell_status lightwell_viewer_open(lightwell_figure figure, uint32_t flags,
                                       lightwell_viewer* viewer) {
    return guarded([&] {
        lightwell_handle& handle = new_handle(viewer, "viewer");
        const auto object = find<FigureObject>(figure);
        require_known_flags(flags, LIGHTWELL_VIEWER_HEADLESS, "flags");
        handle = add_new<ViewerObject>(Viewer(object->figure, {.headless = flags != 0}));
    });
}

lightwell_status lightwell_viewer_poll(lightwell_viewer viewer, double seconds,
                                       lightwell_viewer_state* state) {
    return guarded([&] {
        const auto object = find<ViewerObject>(viewer);
        const Output output(state, "state");
        if (!(seconds >= 0)) {
            reject("cannot wait for {} seconds", seconds);
        }
        const Viewer& ours = object->viewer;
        if (seconds > 0 || !ours.is_open()) {
            ours.wait(std::chrono::duration<double>(seconds));
        }
        output.fill({0, ours.is_open() ? 1U : 0U, ours.due() ? 1U : 0U, 0, ours.frames()});
    });
}
