#include "options/boxes.hpp"

#include "capi/layers.hpp"

using namespace lightwell;
using namespace lightwell::capi;

template <>
inline constexpr auto capi::noun_of<Boxes> = "a layer of boxes";

namespace {

Detections detections_of(Inputs& in, const lightwell_array* boxes, const lightwell_array* classes,
                         const lightwell_array* scores, const lightwell_array* count) {
    return {in.get(boxes, "boxes"), in.get_if_given(classes, "classes"),
            in.get_if_given(scores, "scores"), in.get_if_given(count, "count")};
}

}  // namespace

lightwell_status lightwell_figure_boxes(lightwell_figure figure, const lightwell_array* boxes,
                                        const lightwell_array* classes,
                                        const lightwell_array* scores, const lightwell_array* count,
                                        const lightwell_plot_options* options,
                                        lightwell_layer* layer) {
    return add_layer<BoxesOptions>(
        figure, options, layer, [&](Axes& axes, Inputs& in, const auto& ours) {
            return axes.boxes(detections_of(in, boxes, classes, scores, count), ours);
        });
}

lightwell_status lightwell_boxes_update(lightwell_layer layer, const lightwell_array* boxes,
                                        const lightwell_array* classes,
                                        const lightwell_array* scores,
                                        const lightwell_array* count) {
    return update_layer<Boxes>(layer, [&](Boxes& handle, Inputs& in) {
        handle.update(detections_of(in, boxes, classes, scores, count));
    });
}
