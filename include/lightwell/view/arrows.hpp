#pragma once

#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/arrows_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class ArrowsLayer;
}

/// A handle to a vector field's arrows in a `Figure`. A call that throws changes nothing.
class Arrows : public Layer {
public:
    /// Each shows another field, of any shape, element type or device, and does not wait.
    void update(const ArrayView& u, const ArrayView& v);
    void update(const ArrayView& vectors);

private:
    friend class Axes;
    explicit Arrows(std::shared_ptr<plot::ArrowsLayer> layer);

    std::shared_ptr<plot::ArrowsLayer> layer_;
};

}  // namespace lightwell
