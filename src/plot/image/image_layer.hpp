#pragma once

#include <memory>

#include <lightwell/plot/image_options.hpp>

#include "plot/color_mapping.hpp"
#include "plot/image/aggregate.hpp"
#include "plot/image/placement.hpp"
#include "plot/image/shade.hpp"
#include "plot/layer.hpp"

namespace lightwell::plot {

/// A scalar field through a colormap, or a colour image.
class ImageLayer final : public Layer {
public:
    ImageLayer(std::shared_ptr<SceneCore> core, const ImageOptions& options);

    void update(const ArrayView& array);
    void set_colormap(const Colormap& colormap) { colors_.set_colormap(colormap); }
    void set_range(std::optional<double> vmin, std::optional<double> vmax);
    void set_reduction(Reduction reduction) { reduction_ = reduction; }

    [[nodiscard]] Extent extent() const override;
    void check_scales(Scales scales) const override;
    [[nodiscard]] bool covers(const Surface& surface) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    std::optional<ColorScale> draw(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    struct Placed {
        Placement x;
        Placement y;
        Rect rect;
    };

    [[nodiscard]] Limits bounds() const;
    [[nodiscard]] Placed place_in(const Viewport& viewport) const;
    [[nodiscard]] bool replaces(const Surface& surface) const;
    /// Brings the aggregate and the range up to date, reading the data once where it can.
    void read_data(const core::Queue& queue, const Placed& placed, bool reduces);
    [[nodiscard]] ShadeColors color_shader(const Painting& painting, bool reduced,
                                           bool has_background) const;

    ColorMapping colors_;
    Reduction reduction_;
    ChannelOrder channel_order_;
    const ChannelAxis channel_axis_;
    /// A copy of the range for `update`, which does not hold the scene's lock.
    std::mutex range_mutex_;
    std::pair<std::optional<double>, std::optional<double>> range_;

    Aggregator aggregator_;
    AggregateRequest aggregated_request_;
    /// The versions of the source that the aggregate and the range were made from; 0 for none.
    std::uint64_t aggregated_version_ = 0;
    std::uint64_t range_version_ = 0;
};

}  // namespace lightwell::plot
