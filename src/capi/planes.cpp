// A camera's frames whose planes lie apart.

#include "capi/layers.hpp"

using namespace lightwell;
using namespace lightwell::capi;

lightwell_status lightwell_figure_planes(lightwell_figure figure, const lightwell_array* y,
                                         const lightwell_array* u, const lightwell_array* v,
                                         const lightwell_plot_options* options,
                                         lightwell_layer* layer) {
    return add_layer<
        ImageOptions>(figure, options, layer, [&](Axes& axes, Inputs& in, const auto& ours) {
        return axes.image(Planes{in.get(y, "y"), in.get(u, "u"), in.get_if_given(v, "v")}, ours);
    });
}

lightwell_status lightwell_planes_update(lightwell_layer layer, const lightwell_array* y,
                                         const lightwell_array* u, const lightwell_array* v) {
    return update_layer<Image>(layer, [&](Image& image, Inputs& in) {
        image.update(Planes{in.get(y, "y"), in.get(u, "u"), in.get_if_given(v, "v")});
    });
}
