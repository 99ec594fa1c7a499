#pragma once

#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/masks_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class MasksLayer;
}

/// A handle to a label map or a stack of masks in a `Figure`. A call that throws changes nothing.
class Masks : public Layer {
public:
    /// Each shows other masks, of any number, resolution, element type or device, and does not
    /// wait. They throw `invalid_argument` for other shapes than `Axes::masks` takes, and
    /// `too_large` for more than 65,536 masks.
    void update(const ArrayView& masks);
    void update(const ArrayView& masks, const ArrayView& classes);

private:
    friend class Axes;
    explicit Masks(std::shared_ptr<plot::MasksLayer> layer);

    std::shared_ptr<plot::MasksLayer> layer_;
};

}  // namespace lightwell
