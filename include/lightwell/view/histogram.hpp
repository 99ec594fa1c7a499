#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/histogram_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class HistogramLayer;
}

/// What `numpy.histogram` returns for the finite elements.
struct Bins {
    std::vector<std::int64_t> counts;
    /// One more than the counts. A bin includes its left edge, and the last one its right edge too.
    std::vector<double> edges;
};

/// A handle to a histogram in a `Figure`. A call that throws changes nothing.
class Histogram : public Layer {
public:
    /// Counts another array, of any shape, element type or device. It does not wait.
    void update(const ArrayView& values);

    /// The counts of the latest data, also with `density`. On a GPU, this waits for them.
    [[nodiscard]] Bins bins() const;

private:
    friend class Axes;
    explicit Histogram(std::shared_ptr<plot::HistogramLayer> layer);

    std::shared_ptr<plot::HistogramLayer> layer_;
};

}  // namespace lightwell
