#pragma once

#include <memory>

#include <lightwell/plot/reference_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class ReferenceLayer;
}

/// A handle to a line across a panel.
class ReferenceLine : public Layer {
public:
    /// Moves it, without a wait. Throws `invalid_argument` unless the place is finite.
    void update(double place);

private:
    friend class Axes;
    explicit ReferenceLine(std::shared_ptr<plot::ReferenceLayer> layer);

    std::shared_ptr<plot::ReferenceLayer> layer_;
};

/// A handle to a shaded span across a panel.
class ReferenceSpan : public Layer {
public:
    /// Moves it, without a wait. An edge may be infinite. Throws `invalid_argument` for a NaN.
    void update(double from, double to);

private:
    friend class Axes;
    explicit ReferenceSpan(std::shared_ptr<plot::ReferenceLayer> layer);

    std::shared_ptr<plot::ReferenceLayer> layer_;
};

}  // namespace lightwell
