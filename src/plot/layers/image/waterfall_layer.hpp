#pragma once

#include <tuple>

#include <lightwell/plot/waterfall_options.hpp>

#include "plot/data/feed.hpp"
#include "plot/data/tape_reader.hpp"
#include "plot/layers/image/image_reducer.hpp"

namespace lightwell::plot {

/// A field that gains rows at one side, and loses them at the other.
class WaterfallLayer final : public Layer2d {
public:
    WaterfallLayer(std::shared_ptr<SceneSync> sync, const WaterfallOptions& options);

    // These two need no lock.
    void append(const ArrayView& rows);
    /// Throws `invalid_argument` unless they can be the range of the colours.
    void check_ends(std::optional<double> vmin, std::optional<double> vmax) const;

    [[nodiscard]] Extent extent() const override;
    void check_scales(Scales scales) const override;
    [[nodiscard]] ColorMapping* color_mapping() override { return &colors_; }
    [[nodiscard]] bool can_share_range() const override { return true; }
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;
    void release() override;

private:
    /// The rows in the window, on a frame's device.
    struct Shown {
        explicit Shown(SceneSync& sync) : reader(sync) {}

        TapeReader reader;
        Raster rows;
        PlacedImage placed{};
        ImageReducer reducer;
        PercentileFinder percentiles;
        // All go by the source's version.
        Cached<std::uint64_t> gathered;
        Cached<std::uint64_t> ranged;
        Cached<std::tuple<std::uint64_t, AxisMap, AxisMap, Shrinking>> reduced;
    };

    [[nodiscard]] Digesting digesting(const Plan& /*plan*/) const override { return {}; }
    /// That on show, which is blank before the first row.
    [[nodiscard]] Tape tape() const;
    /// Where `count` rows lie, from the first on show.
    [[nodiscard]] FieldFrame frame_of(std::int64_t count) const;
    /// With the colormap and the range as they are now.
    [[nodiscard]] ImageOptions image_options() const;

    const WaterfallOptions options_;
    Feed feed_{sync(), source()};
    ColorMapping colors_;
    std::optional<Shown> shown_;
};

}  // namespace lightwell::plot
