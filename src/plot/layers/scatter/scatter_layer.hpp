#pragma once

#include <lightwell/plot/scatter_options.hpp>

#include "plot/layers/scatter/density.hpp"
#include "plot/layers/scatter/markers.hpp"

namespace lightwell::plot {

/// Points, as markers or as a density.
class ScatterLayer final : public Layer2d {
public:
    ScatterLayer(std::shared_ptr<SceneSync> sync, const ScatterOptions& options);

    void update(const Points& points);
    /// Before the layer is added: which of the panel's colours it has, if the user gave none.
    void set_series(std::int64_t series) { series_ = series; }
    [[nodiscard]] ColorMapping& colors() { return colors_; }

    [[nodiscard]] Extent extent() const override { return {.finds_x = true, .finds_y = true}; }
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    /// All that the aggregate depends on.
    struct Request {
        std::uint64_t version = 0;
        Viewport viewport{};
        double size = 0;
        Opacities opacities{};
        /// Only for translucent markers by value, whose colours are mixed as they are stamped.
        std::uint64_t coloring = 0;

        friend bool operator==(const Request&, const Request&) = default;
    };

    [[nodiscard]] bool is_density() const { return options_.mode == ScatterMode::density; }
    [[nodiscard]] Coordinates coordinates() const;
    [[nodiscard]] MarkerColors marker_colors(const Style& style) const;
    [[nodiscard]] Opacities opacities(const MarkerColors& colors) const;
    /// A number that changes whenever the colormap or its range does.
    [[nodiscard]] std::uint64_t coloring();
    void find_value_range(const core::Queue& queue);
    [[nodiscard]] MarkerJob marker_job(const Surface& surface);
    void stamp_markers(const Surface& surface);
    [[nodiscard]] std::string probe_count(const core::Queue& queue, Point at) const;

    const ScatterOptions options_;
    std::int64_t series_ = 0;
    ColorMapping colors_;
    PointCounter counter_;
    DensityShader density_;
    Markers markers_;
    Picker picker_;

    Cached<Request> aggregated_;
    Cached<std::uint64_t> ranged_;  ///< By the source's version.
    Colormap last_colormap_;
    std::pair<std::optional<double>, std::optional<double>> last_range_;
    std::uint64_t coloring_ = 1;
};

}  // namespace lightwell::plot
