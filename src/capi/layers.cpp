#include <optional>
#include <string>
#include <vector>

#include "capi/figures.hpp"
#include "options/figures.hpp"
#include "options/plots.hpp"

using namespace lightwell;
using namespace lightwell::capi;

namespace {

/// For messages. A kind that lacks one does not compile.
template <class Layer>
constexpr auto noun_of = false;
template <>
constexpr auto noun_of<Image> = "an image";
template <>
constexpr auto noun_of<Line> = "a line";
template <>
constexpr auto noun_of<Scatter> = "a scatter plot";
template <>
constexpr auto noun_of<Histogram> = "a histogram";
template <>
constexpr auto noun_of<Arrows> = "a field of arrows";
template <>
constexpr auto noun_of<Text> = "a text";

template <class Layer>
struct LayerObject {
    static constexpr std::string_view noun = noun_of<Layer>;
    Layer layer;
    opencl::Bridge bridge;
    bool borrows;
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
        return fetched_.emplace_back(bridge_.fetch(to_opencl_view(array)));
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

/// Gives each field and flag to the member that it stands for, where the options have one.
template <class Options>
Options options_from(const lightwell_plot_options& theirs) {
    const auto has = [&](std::uint32_t flag) { return (theirs.flags & flag) != 0; };
    const Color color{theirs.color[0], theirs.color[1], theirs.color[2], theirs.color[3]};
    Options ours{.copy = !has(LIGHTWELL_PLOT_BORROW),
                 .picture_only = has(LIGHTWELL_PLOT_PICTURE_ONLY)};
    if constexpr (requires { ours.colormap; }) {
        if (theirs.colormap != nullptr) {
            ours.colormap = Colormap(theirs.colormap);
        }
        ours.vmin = has(LIGHTWELL_PLOT_HAS_VMIN) ? std::optional(theirs.vmin) : std::nullopt;
        ours.vmax = has(LIGHTWELL_PLOT_HAS_VMAX) ? std::optional(theirs.vmax) : std::nullopt;
    }
    if constexpr (requires { ours.norm; }) {
        ours.norm = has(LIGHTWELL_PLOT_LOG_COLORS) ? Norm::log : ours.norm;
    }
    if constexpr (requires { ours.extent; }) {
        ours.origin = has(LIGHTWELL_PLOT_ORIGIN_LOWER) ? Origin::lower : ours.origin;
        if (has(LIGHTWELL_PLOT_HAS_EXTENT)) {
            ours.extent = {theirs.extent[0], theirs.extent[1], theirs.extent[2], theirs.extent[3]};
        }
    }
    if constexpr (requires { ours.color; }) {
        ours.color = has(LIGHTWELL_PLOT_HAS_COLOR) ? std::optional(color) : std::nullopt;
        ours.label = text_or_empty(theirs.label);
    }
    if constexpr (requires { ours.width; }) {
        ours.width = theirs.size != 0 ? theirs.size : ours.width;
    }
    if constexpr (requires { ours.size; }) {
        ours.size = theirs.size != 0 ? theirs.size : ours.size;
    }
    if constexpr (std::is_same_v<Options, ScatterOptions>) {
        ours.mode = has(LIGHTWELL_PLOT_DENSITY) ? ScatterMode::density : ours.mode;
    }
    if constexpr (requires { ours.density; }) {
        ours.density = has(LIGHTWELL_PLOT_DENSITY);
    }
    ours = with_named(theirs.named, std::move(ours));
    // Last, since a named option adds to a list, and must not follow the field's item there.
    if constexpr (requires { ours.colors; }) {
        if (ours.colors.empty() && has(LIGHTWELL_PLOT_HAS_COLOR)) {
            ours.colors = {color};
        }
        if (ours.labels.empty() && theirs.label != nullptr) {
            ours.labels = {theirs.label};
        }
    }
    return ours;
}

/// The caller may want no handle.
template <class Layer>
void hand_out(lightwell_layer* place, const Layer& layer, const FigureObject& figure,
              bool borrows) {
    if (place != nullptr) {
        *place = add_new<LayerObject<Layer>>(layer, figure.bridge, borrows);
    }
}

void clear_handle(lightwell_layer* place) {
    if (place != nullptr) {
        *place = 0;
    }
}

/// `plot(axes, inputs, options)` returns the new layer.
template <class Options, class Plot>
lightwell_status add_layer(lightwell_figure figure, const lightwell_plot_options* theirs,
                           lightwell_layer* layer, const Plot& plot) {
    return guarded([&] {
        clear_handle(layer);
        const auto object = find<FigureObject>(figure);
        const auto asked = read_or_default(theirs, "options");
        require_known_flags(asked.flags, LIGHTWELL_PLOT_PICTURE_ONLY, "options.flags");
        const auto ours = options_from<Options>(asked);
        Inputs inputs(object->bridge, !ours.copy);
        hand_out(layer, plot(object->panel, inputs, ours), *object, !ours.copy);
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

lightwell_status lightwell_figure_image(lightwell_figure figure, const lightwell_array* array,
                                        const lightwell_plot_options* options,
                                        lightwell_layer* layer) {
    return add_layer<ImageOptions>(figure, options, layer,
                                   [&](Axes& axes, Inputs& in, const auto& ours) {
                                       return axes.image(in.get(array, "array"), ours);
                                   });
}

lightwell_status lightwell_figure_scatter(lightwell_figure figure, const lightwell_array* x,
                                          const lightwell_array* y, const lightwell_array* values,
                                          const lightwell_plot_options* options,
                                          lightwell_layer* layer) {
    return add_layer<ScatterOptions>(figure, options, layer,
                                     [&](Axes& axes, Inputs& in, const auto& ours) {
                                         return axes.scatter(in.points(x, y, values), ours);
                                     });
}

lightwell_status lightwell_figure_line(lightwell_figure figure, const lightwell_array* x,
                                       const lightwell_array* y,
                                       const lightwell_plot_options* options,
                                       lightwell_layer* layer) {
    return add_layer<LineOptions>(figure, options, layer,
                                  [&](Axes& axes, Inputs& in, const auto& ours) {
                                      const ArrayView heights = in.get(y, "y");
                                      return x != nullptr ? axes.line(in.get(x, "x"), heights, ours)
                                                          : axes.line(heights, ours);
                                  });
}

lightwell_status lightwell_figure_histogram(lightwell_figure figure, const lightwell_array* values,
                                            const lightwell_plot_options* options,
                                            lightwell_layer* layer) {
    return add_layer<HistogramOptions>(figure, options, layer,
                                       [&](Axes& axes, Inputs& in, const auto& ours) {
                                           return axes.histogram(in.get(values, "values"), ours);
                                       });
}

lightwell_status lightwell_figure_arrows(lightwell_figure figure, const lightwell_array* u,
                                         const lightwell_array* v,
                                         const lightwell_plot_options* options,
                                         lightwell_layer* layer) {
    return add_layer<ArrowsOptions>(
        figure, options, layer, [&](Axes& axes, Inputs& in, const auto& ours) {
            const ArrayView first = in.get(u, "u");
            return v != nullptr ? axes.arrows(first, in.get(v, "v"), ours)
                                : axes.arrows(first, ours);
        });
}

lightwell_status lightwell_figure_text(lightwell_figure figure, const char* text,
                                       const char* const* named, lightwell_layer* layer) {
    return guarded([&] {
        clear_handle(layer);
        const auto object = find<FigureObject>(figure);
        hand_out(layer, object->panel.text(&required(text, "text"), with_named<TextOptions>(named)),
                 *object, false);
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

lightwell_status lightwell_histogram_update(lightwell_layer layer, const lightwell_array* values) {
    return update_layer<Histogram>(layer, [&](Histogram& histogram, Inputs& in) {
        histogram.update(in.get(values, "values"));
    });
}

lightwell_status lightwell_arrows_update(lightwell_layer layer, const lightwell_array* u,
                                         const lightwell_array* v) {
    return update_layer<Arrows>(layer, [&](Arrows& arrows, Inputs& in) {
        const ArrayView first = in.get(u, "u");
        v != nullptr ? arrows.update(first, in.get(v, "v")) : arrows.update(first);
    });
}

lightwell_status lightwell_text_update(lightwell_layer layer, const char* text) {
    return update_layer<Text>(
        layer, [&](Text& words, Inputs& /*in*/) { words.update(&required(text, "text")); });
}
