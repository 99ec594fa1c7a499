#pragma once

#include <memory>

#include <lightwell/plot/image_options.hpp>

#include "plot/color/color_mapping.hpp"
#include "plot/layers/image/shade.hpp"
#include "plot/reduce/aggregate.hpp"
#include "plot/reduce/percentiles.hpp"
#include "plot/xy/field_frame.hpp"
#include "plot/xy/layer2d.hpp"
#include "plot/xy/placement.hpp"

namespace lightwell::plot {

/// A scalar field through a colormap, a colour image, or a field of directions or complex values.
class ImageLayer final : public Layer2d {
public:
    ImageLayer(std::shared_ptr<SceneSync> sync, const ImageOptions& options);

    void update(const ArrayView& array);
    void set_colormap(const Colormap& colormap) { colors_.set_colormap(colormap); }
    void set_range(std::optional<double> vmin, std::optional<double> vmax);
    void set_reduction(Reduction reduction);
    /// Takes the lock itself, and may wait.
    [[nodiscard]] std::optional<Interval> fetch_range();

    [[nodiscard]] Extent extent() const override { return frame_.extent(source().raster()); }
    void check_scales(Scales scales) const override;
    [[nodiscard]] bool covers(const Surface& surface) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    struct Placed {
        Placement x;
        Placement y;
        Rect rect;
        /// Else each pixel shows one element, or a blend of four, and the array is its own
        /// aggregate.
        bool reduces;
    };

    [[nodiscard]] bool is_complex() const { return options_.kind == ImageKind::complex; }
    void set_options(const ImageOptions& options);
    [[nodiscard]] Placed place_in_view() const;
    [[nodiscard]] bool replaces(const Surface& surface) const;
    [[nodiscard]] bool needs_range();
    void find_range(const core::Queue& queue);
    /// Brings the aggregate up to date, and the range too where one pass can find both.
    void reduce(const core::Queue& queue, const Placed& placed);
    [[nodiscard]] ColorScale color_scale(const core::Queue& queue, bool has_background);
    [[nodiscard]] ColorShading color_shading(const Painting& painting, Pixel nan_color) const;

    /// Changed under both this and the scene's lock, since `update` does not hold the latter.
    std::mutex options_mutex_;
    ImageOptions options_;
    FieldFrame frame_;
    ColorMapping colors_;

    Aggregator aggregator_;  ///< Of a complex field, the magnitudes.
    Aggregator complex_means_;
    PercentileFinder percentiles_;
    // Both go by the source's version.
    Cached<std::pair<std::uint64_t, AggregateRequest>> aggregated_;
    Cached<std::uint64_t> ranged_;
};

}  // namespace lightwell::plot
