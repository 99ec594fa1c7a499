#pragma once

#include <utility>

#include <lightwell/plot/reference_options.hpp>

#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

enum class Lying : std::uint8_t { level, upright };

struct ReferenceLooks {
    Lying lying;
    bool is_span;
    ReferenceLineOptions options;  ///< A span has no use for the width.
};

/// A line or a span from one side of the axes to the other. Its source never has an array, so it
/// draws on any device.
class ReferenceLayer final : public Layer2d {
public:
    ReferenceLayer(std::shared_ptr<SceneSync> sync, ReferenceLooks looks);

    /// It needs no lock. Throws `invalid_argument` unless `move_to` may be given them.
    void check_places(Interval places) const;
    /// The two are the same for a line.
    void move_to(Interval places);

    [[nodiscard]] Extent extent() const override;
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& /*surface*/) override {}
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    [[nodiscard]] Digesting digesting(const Plan& /*plan*/) const override { return {}; }
    [[nodiscard]] bool is_upright() const { return looks_.lying == Lying::upright; }
    [[nodiscard]] Pixel color(const Style& style) const;
    /// The first pixel that it covers, and the one past the last, from the start of its axis.
    [[nodiscard]] std::pair<int, int> covered(int width) const;

    const ReferenceLooks looks_;
    Interval places_;
    int drawn_width_ = 1;
};

}  // namespace lightwell::plot
