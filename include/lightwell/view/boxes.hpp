#pragma once

#include <memory>
#include <optional>

#include <lightwell/plot/boxes_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class BoxesLayer;
}

/// A handle to labelled boxes in a `Figure`. A call that throws changes nothing, and none waits.
class Boxes : public Layer {
public:
    /// Shows other boxes, in any number, in place of all the arrays given before. Throws
    /// `invalid_argument` if their shapes do not agree, or if there are names but no classes or a
    /// threshold but no scores, and `too_large` for too many.
    void update(const Detections& detections);

    /// An empty one shows every box. Throws `invalid_argument` for a NaN, or if the boxes have no
    /// scores.
    void set_threshold(std::optional<double> threshold);

private:
    friend class Axes;
    explicit Boxes(std::shared_ptr<plot::BoxesLayer> layer);

    std::shared_ptr<plot::BoxesLayer> layer_;
};

}  // namespace lightwell
