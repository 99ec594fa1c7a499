#pragma once

#include <memory>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/line_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class LineLayer;
}

/// A handle to one or many lines in a `Figure`. A call that throws changes nothing.
class Line : public Layer {
public:
    /// Each shows other samples and series, in any number. It does not wait: a snapshot is copied
    /// on the arrays' device, queued on their streams.
    void update(const ArrayView& y);
    void update(const ArrayView& x, const ArrayView& y);

private:
    friend class Axes;
    explicit Line(std::shared_ptr<plot::LineLayer> layer);

    std::shared_ptr<plot::LineLayer> layer_;
};

}  // namespace lightwell
