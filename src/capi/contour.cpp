#include "capi/layers.hpp"

using namespace lightwell;
using namespace lightwell::capi;

template <>
inline constexpr auto lightwell::capi::noun_of<Contour> = "a contour plot";

lightwell_status lightwell_figure_contour(lightwell_figure figure, const lightwell_array* field,
                                          const lightwell_plot_options* options,
                                          lightwell_layer* layer) {
    return add_layer<ContourOptions>(figure, options, layer,
                                     [&](Axes& axes, Inputs& in, const auto& ours) {
                                         return axes.contour(in.get(field, "field"), ours);
                                     });
}

lightwell_status lightwell_contour_update(lightwell_layer layer, const lightwell_array* field) {
    return update_layer<Contour>(
        layer, [&](Contour& contour, Inputs& in) { contour.update(in.get(field, "field")); });
}
