#pragma once

#include <lightwell/plot/line_options.hpp>

#include "plot/layers/line/tracer.hpp"

namespace lightwell::plot {

/// One line or many, through samples in their order.
class LineLayer final : public Layer2d {
public:
    LineLayer(std::shared_ptr<SceneSync> sync, const LineOptions& options);

    /// `x` may be null.
    void update(const ArrayView* x, const ArrayView& y);
    /// Before the layer is added: which of the panel's colours it starts at, if the user gave none.
    void set_first_series(std::int64_t series) { first_series_ = series; }

    [[nodiscard]] Extent extent() const override;
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    /// All that the masks and `earlier_` depend on.
    struct Request {
        std::uint64_t version;
        Viewport viewport;
        Style style;

        friend bool operator==(const Request&, const Request&) = default;
    };

    [[nodiscard]] Coordinates coordinates() const;
    [[nodiscard]] Pixel color_of(std::int64_t series, const Style& style) const;
    /// Leaves the last batch of series on the tracer's masks, and any others in `earlier_`.
    void trace(const Surface& surface, double width);
    /// Paints the tracer's masks onto the canvas, or into `earlier_` if it has no pixels.
    void paint(const Surface& surface, std::int64_t first_series, const Canvas& canvas) const;

    const LineOptions options_;
    std::int64_t first_series_ = 0;
    Tracer tracer_;
    core::Memory earlier_;
    Cached<Request> traced_;
    Picker picker_;
};

}  // namespace lightwell::plot
