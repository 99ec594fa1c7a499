#pragma once

#include <memory>

#include <lightwell/plot/arrows_options.hpp>

#include "plot/layers/arrows/vector_grid.hpp"
#include "plot/xy/field_frame.hpp"
#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// A vector field, as one arrow for the mean of each cell of a grid that suits the zoom.
class ArrowsLayer final : public Layer2d {
public:
    ArrowsLayer(std::shared_ptr<SceneSync> sync, const ArrowsOptions& options);

    void update(const ArrayView& u, const ArrayView& v);
    void update(const ArrayView& vectors);

    [[nodiscard]] Extent extent() const override { return frame_.extent(source().original()); }
    void check_scales(Scales scales) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    [[nodiscard]] bool can_share_range() const override { return true; }
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    [[nodiscard]] double spacing(const Style& style) const;
    [[nodiscard]] Pixel color(const Style& style) const;
    [[nodiscard]] Digesting digesting(const Plan& plan) const override;

    const ArrowsOptions options_;
    const FieldFrame frame_;
    ColorMapping colors_;

    ArrowCells cells_;
    VectorGrid grid_;
    Cached<std::pair<std::uint64_t, AggregateRequest>> measured_;  ///< By the source's version.
    const VectorGrid* shown_ = nullptr;  ///< `grid_` or a digest's, from `aggregate` to `shade`.
    core::WorkMemory arrows_;
};

}  // namespace lightwell::plot
