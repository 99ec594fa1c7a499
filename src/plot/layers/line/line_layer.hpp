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
    /// The last batch of series on the tracer's masks, and what any others came to.
    struct Traces {
        Tracer tracer;
        core::WorkMemory earlier;
    };

    /// All that traces depend on, besides the data.
    struct View {
        Viewport viewport{};
        Style style{};

        friend bool operator==(const View&, const View&) = default;
    };

    struct LineDigest;

    [[nodiscard]] Digesting digesting(const Plan& plan) const override;
    /// The theme counts only where there are earlier batches, which are painted as they are traced.
    [[nodiscard]] static View view_of(const Coordinates& samples, const Viewport& viewport,
                                      const Style& style);
    [[nodiscard]] Coordinates coordinates() const;
    [[nodiscard]] Pixel color_of(std::int64_t series, const Style& style) const;
    [[nodiscard]] double width(const Style& style) const;
    void trace(const core::Queue& queue, const Coordinates& samples, const View& view,
               Traces& traces) const;
    /// Paints the masks, whose first is that series, onto the canvas; or into `earlier` if it has
    /// no pixels.
    void paint(const core::Queue& queue, const Style& style, const Traces& traces,
               std::int64_t first_series, const Canvas& canvas) const;

    const LineOptions options_;
    std::int64_t first_series_ = 0;
    Traces traces_;
    Cached<std::pair<std::uint64_t, View>> traced_;  ///< By the source's version.
    Picker picker_;
};

}  // namespace lightwell::plot
