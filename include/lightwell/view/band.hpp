#pragma once

#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/band_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class BandLayer;
}

/// A handle to a band in a `Figure`. A call that throws changes nothing.
class Band : public Layer {
public:
    /// Each shows other samples, in any number, or throws `invalid_argument` if their shapes
    /// differ. It does not wait: a snapshot is copied on the arrays' device, queued on their
    /// streams.
    void update(const ArrayView& low, const ArrayView& high);
    void update(const ArrayView& x, const ArrayView& low, const ArrayView& high);

private:
    friend class Axes;
    explicit Band(std::shared_ptr<plot::BandLayer> layer);

    std::shared_ptr<plot::BandLayer> layer_;
};

}  // namespace lightwell
