#pragma once

#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/streamlines_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class StreamlinesLayer;
}

/// A handle to a vector field's streamlines in a `Figure`. A call that throws changes nothing.
class Streamlines : public Layer {
public:
    /// Each shows another field, of any shape, element type or device, and does not wait.
    void update(const ArrayView& u, const ArrayView& v);
    void update(const ArrayView& vectors);

private:
    friend class Axes;
    explicit Streamlines(std::shared_ptr<plot::StreamlinesLayer> layer);

    std::shared_ptr<plot::StreamlinesLayer> layer_;
};

}  // namespace lightwell
