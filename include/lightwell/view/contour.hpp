#pragma once

#include <memory>
#include <vector>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/contour_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class ContourLayer;
}

/// A handle to a field's contours in a `Figure`. A call that throws changes nothing.
class Contour : public Layer {
public:
    /// Shows another field, of any size, element type or device, and does not wait. Throws
    /// `invalid_argument` unless it has 2 dimensions.
    void update(const ArrayView& field);

    /// Does not wait. Throws `invalid_argument` for none or for one that is not finite, and
    /// `too_large` for more than 256.
    void set_levels(const ContourLevels& levels);
    /// Those for the latest data, in ascending order. Where they follow data on a GPU, this waits.
    /// It goes by the layer's own range, even where a shared colour bar gives frames another.
    [[nodiscard]] std::vector<double> levels() const;

private:
    friend class Axes;
    explicit Contour(std::shared_ptr<plot::ContourLayer> layer);

    std::shared_ptr<plot::ContourLayer> layer_;
};

}  // namespace lightwell
