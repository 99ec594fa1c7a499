#pragma once

#include <cstdint>

#include "plot/color/class_colors.hpp"
#include "plot/layers/skeleton/capsule.hpp"
#include "plot/xy/detection_layer.hpp"
#include "plot/xy/place_bounds.hpp"

namespace lightwell::plot {

/// The points of skeletons: a row for each instance, a column for each point, and x and y as
/// channels.
struct Joints {
    Raster xy;
    Raster scores;  ///< Or empty.
    double threshold;
    DetectionUnits units;
    Scales scales;
    bool are_pairs;  ///< Neither of an instance's two shows without the other.

    /// Returns whether it is shown, and gives its place in data coordinates.
    LIGHTWELL_PORTABLE bool find(std::int64_t instance, std::int64_t joint, Point& place) const {
        place = units.to_data(
            units.to_pixels(value_at(xy, instance, joint, 0), value_at(xy, instance, joint, 1)));
        return has_place(place.x, scales.x) && has_place(place.y, scales.y) &&
               (scores.rows == 0 || value_at(scores, instance, joint) >= threshold);
    }

    template <class Visit>
    LIGHTWELL_PORTABLE void for_each_place(std::int64_t instance, std::int64_t joint,
                                           const Visit& visit) const {
        Point place;
        if ((!are_pairs || find(instance, 1 - joint, place)) && find(instance, joint, place)) {
            visit(place);
        }
    }
};

using FindJointBounds = FindPlaceBounds<Joints>;

struct Bone {
    int from;
    int to;
};

/// Each instance has `shapes` capsules in a row: its bones, and then any dots.
struct MakeCapsules {
    Joints joints;
    const Bone* bones;
    int bone_count;
    int shapes;
    AxisTransform x;
    AxisTransform y;
    Point foot;  ///< The bottom left corner of the axes, in a picture of this size.
    int width;
    int height;
    float bone_radius;
    float dot_radius;
    ClassTable colors;  ///< By instance. If it is empty, all have `color`.
    Pixel color;

    LIGHTWELL_PORTABLE Capsule operator()(int index) const {
        const int instance = index / shapes;
        const int shape = index % shapes;
        const bool is_dot = shape >= bone_count;
        const Bone bone = is_dot ? Bone{shape - bone_count, shape - bone_count} : bones[shape];
        Point from;
        Point to;
        if (!joints.find(instance, bone.from, from) || !joints.find(instance, bone.to, to)) {
            return {};
        }
        return Capsule::between({foot.x + x(from.x), foot.y - y(from.y)},
                                {foot.x + x(to.x), foot.y - y(to.y)},
                                is_dot ? dot_radius : bone_radius,
                                colors.count > 0 ? colors[instance] : color, width, height);
    }
};

/// Finds the capsule nearest to a pixel, within `reach`; of several, the last.
struct FindNearestCapsule {
    using Partial = FindNearest::Partial;

    const Capsule* capsules;
    int shapes;   ///< Of each instance,
    int skipped;  ///< of which the first so many do not count.
    float x;
    float y;
    float reach;
    std::uint64_t* key;

    LIGHTWELL_PORTABLE void add(Partial& partial, std::int64_t index, std::int64_t /*y*/) const {
        const Capsule& capsule = capsules[index];
        const float closeness = 1 - capsule.distance(x, y) / fmaxf(reach, capsule.radius);
        if (static_cast<int>(index) % shapes >= skipped && !capsule.bounds.empty() &&
            closeness >= 0) {
            partial.merge({static_cast<std::uint64_t>(closeness * 0x1p20F + 1) << 32 |
                           static_cast<std::uint64_t>(index)});
        }
    }
    LIGHTWELL_PORTABLE void publish(const Partial& partial) const {
        kernel::atomic_max(key, partial.key);
    }
};

}  // namespace lightwell::plot
