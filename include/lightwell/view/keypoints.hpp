#pragma once

#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/keypoints_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class SkeletonLayer;
}

/// A handle to keypoints in a `Figure`. A call that throws changes nothing.
class Keypoints : public Layer {
public:
    /// Each shows other instances, in any number, and does not wait. They throw `invalid_argument`
    /// for other shapes than `Axes::keypoints` takes or an edge past the keypoints, and `too_large`
    /// for more than 4,194,304 dots and edges in all.
    void update(const ArrayView& xy);
    void update(const ArrayView& xy, const ArrayView& scores);

private:
    friend class Axes;
    explicit Keypoints(std::shared_ptr<plot::SkeletonLayer> layer);

    std::shared_ptr<plot::SkeletonLayer> layer_;
};

/// A handle to line segments in a `Figure`. A call that throws changes nothing.
class Segments : public Layer {
public:
    /// Shows other segments, in any number, and does not wait. It throws `invalid_argument` for
    /// other shapes than `Axes::segments` takes, and `too_large` for more than 4,194,304.
    void update(const ArrayView& ends);

private:
    friend class Axes;
    explicit Segments(std::shared_ptr<plot::SkeletonLayer> layer);

    std::shared_ptr<plot::SkeletonLayer> layer_;
};

}  // namespace lightwell
