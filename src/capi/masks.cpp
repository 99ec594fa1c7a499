// Masks, keypoints and segments.

#include "options/masks.hpp"

#include "capi/layers.hpp"

namespace lightwell::capi {

template <>
inline constexpr auto noun_of<Masks> = "a layer of masks";
template <>
inline constexpr auto noun_of<Keypoints> = "a layer of keypoints";
template <>
inline constexpr auto noun_of<Segments> = "a layer of segments";

}  // namespace lightwell::capi

using namespace lightwell;
using namespace lightwell::capi;

lightwell_status lightwell_figure_masks(lightwell_figure figure, const lightwell_array* masks,
                                        const lightwell_array* classes,
                                        const lightwell_plot_options* options,
                                        lightwell_layer* layer) {
    return add_layer<MasksOptions>(
        figure, options, layer, [&](Axes& axes, Inputs& in, const auto& ours) {
            const ArrayView first = in.get(masks, "masks");
            return classes != nullptr ? axes.masks(first, in.get(classes, "classes"), ours)
                                      : axes.masks(first, ours);
        });
}

lightwell_status lightwell_masks_update(lightwell_layer layer, const lightwell_array* masks,
                                        const lightwell_array* classes) {
    return update_layer<Masks>(layer, [&](Masks& its, Inputs& in) {
        const ArrayView first = in.get(masks, "masks");
        classes != nullptr ? its.update(first, in.get(classes, "classes")) : its.update(first);
    });
}

lightwell_status lightwell_figure_keypoints(lightwell_figure figure, const lightwell_array* xy,
                                            const lightwell_array* scores,
                                            const lightwell_plot_options* options,
                                            lightwell_layer* layer) {
    return add_layer<KeypointsOptions>(
        figure, options, layer, [&](Axes& axes, Inputs& in, const auto& ours) {
            const ArrayView first = in.get(xy, "xy");
            return scores != nullptr ? axes.keypoints(first, in.get(scores, "scores"), ours)
                                     : axes.keypoints(first, ours);
        });
}

lightwell_status lightwell_keypoints_update(lightwell_layer layer, const lightwell_array* xy,
                                            const lightwell_array* scores) {
    return update_layer<Keypoints>(layer, [&](Keypoints& its, Inputs& in) {
        const ArrayView first = in.get(xy, "xy");
        scores != nullptr ? its.update(first, in.get(scores, "scores")) : its.update(first);
    });
}

lightwell_status lightwell_figure_segments(lightwell_figure figure, const lightwell_array* ends,
                                           const lightwell_plot_options* options,
                                           lightwell_layer* layer) {
    return add_layer<SegmentsOptions>(figure, options, layer,
                                      [&](Axes& axes, Inputs& in, const auto& ours) {
                                          return axes.segments(in.get(ends, "ends"), ours);
                                      });
}

lightwell_status lightwell_segments_update(lightwell_layer layer, const lightwell_array* ends) {
    return update_layer<Segments>(
        layer, [&](Segments& its, Inputs& in) { its.update(in.get(ends, "ends")); });
}
