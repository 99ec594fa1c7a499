#pragma once

#include <lightwell/plot/band_options.hpp>

#include "plot/layers/band/band_samples.hpp"

namespace lightwell::plot {

/// The area between two lines. Its aggregate is how far that reaches in each slice of the axes.
class BandLayer final : public Layer2d {
public:
    BandLayer(std::shared_ptr<SceneSync> sync, const BandOptions& options);

    /// `x` may be null.
    void update(const ArrayView* x, const ArrayView& low, const ArrayView& high);
    /// Before the layer is added: which of the panel's colours it has, if the user gave none.
    void set_series(std::int64_t series) { series_ = series; }

    [[nodiscard]] Extent extent() const override;
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    [[nodiscard]] Digesting digesting(const Plan& plan) const override;
    [[nodiscard]] BandSamples samples() const;
    [[nodiscard]] Pixel color(const Style& style) const;

    const BandOptions options_;
    std::int64_t series_ = 0;
    core::WorkMemory slices_;
    Cached<std::pair<std::uint64_t, Viewport>> traced_;  ///< By the source's version.
    Picker picker_;
};

}  // namespace lightwell::plot
