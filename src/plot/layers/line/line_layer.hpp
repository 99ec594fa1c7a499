#pragma once

#include <lightwell/plot/line_options.hpp>

#include "plot/layers/line/line_drawer.hpp"

namespace lightwell::plot {

/// One line or many, through samples in their order.
class LineLayer final : public Layer2d {
public:
    LineLayer(std::shared_ptr<SceneSync> sync, const LineOptions& options);

    /// `x` may be null.
    void update(const ArrayView* x, const ArrayView& y);
    /// Before the layer is added: which of the panel's colours it starts at, if the user gave none.
    void set_first_series(std::int64_t series) { drawer_.set_first_series(series); }

    [[nodiscard]] Extent extent() const override;
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    struct LineDigest;

    [[nodiscard]] Digesting digesting(const Plan& plan) const override;
    [[nodiscard]] Coordinates coordinates() const;

    LineDrawer drawer_;
    LineDrawer::Traces traces_;
    Cached<std::pair<std::uint64_t, LineDrawer::View>> traced_;  ///< By the source's version.
    Picker picker_;
};

}  // namespace lightwell::plot
