#pragma once

#include <array>
#include <memory>

#include <lightwell/plot/arrows_options.hpp>

#include "plot/layers/arrows/arrow_kernels.hpp"
#include "plot/reduce/aggregate.hpp"
#include "plot/xy/field_frame.hpp"
#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// One axis of a field, divided into cells that each get an arrow.
struct Thinned {
    AxisMap cells;  ///< Those in view, and a border; none if the field is out of sight.
    ArrowAxis centres{};
};

/// A vector field, as one arrow for the mean of each cell of a grid that suits the zoom.
class ArrowsLayer final : public Layer2d {
public:
    ArrowsLayer(std::shared_ptr<SceneSync> sync, const ArrowsOptions& options);

    void update(const ArrayView& u, const ArrayView& v);
    void update(const ArrayView& vectors);

    [[nodiscard]] Extent extent() const override { return frame_.extent(source().raster()); }
    void check_scales(Scales scales) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    [[nodiscard]] double spacing(const Style& style) const;
    [[nodiscard]] Pixel color(const Style& style) const;
    /// Finds the means of both components.
    void average(const core::Queue& queue, const AggregateRequest& cells);

    const ArrowsOptions options_;
    FieldFrame frame_;
    ColorMapping colors_;

    std::array<Aggregator, 2> means_;
    Cached<std::pair<std::uint64_t, AggregateRequest>> averaged_;  ///< By the source's version.
    Thinned x_;
    Thinned y_;
    SharedRange* magnitudes_ = nullptr;  ///< The range of the vectors, in `colors_`.
    core::Memory vectors_;
    core::Memory arrows_;
};

}  // namespace lightwell::plot
