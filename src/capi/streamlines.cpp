#include "capi/layers.hpp"

namespace lightwell::capi {
template <>
inline constexpr auto noun_of<Streamlines> = "a field of streamlines";
}

using namespace lightwell;
using namespace lightwell::capi;

lightwell_status lightwell_figure_streamlines(lightwell_figure figure, const lightwell_array* u,
                                              const lightwell_array* v,
                                              const lightwell_plot_options* options,
                                              lightwell_layer* layer) {
    return add_layer<StreamlinesOptions>(
        figure, options, layer, [&](Axes& axes, Inputs& in, const auto& ours) {
            const ArrayView first = in.get(u, "u");
            return v != nullptr ? axes.streamlines(first, in.get(v, "v"), ours)
                                : axes.streamlines(first, ours);
        });
}

lightwell_status lightwell_streamlines_update(lightwell_layer layer, const lightwell_array* u,
                                              const lightwell_array* v) {
    return update_layer<Streamlines>(layer, [&](Streamlines& lines, Inputs& in) {
        const ArrayView first = in.get(u, "u");
        v != nullptr ? lines.update(first, in.get(v, "v")) : lines.update(first);
    });
}
