#pragma once

#include <functional>
#include <memory>
#include <tuple>

#include <lightwell/plot/image_options.hpp>

#include "plot/color/color_mapping.hpp"
#include "plot/layers/image/image_digest.hpp"
#include "plot/layers/image/shade.hpp"
#include "plot/reduce/clip_watch.hpp"

namespace lightwell::plot {

/// A scalar field through a colormap, a colour image, or a field of directions or complex values.
class ImageLayer final : public Layer2d {
public:
    ImageLayer(std::shared_ptr<SceneSync> sync, const ImageOptions& options);

    void update(const ArrayView& array);
    void set_colormap(const Colormap& colormap);
    /// Without the lock. Throws if the edited options do not suit the last array.
    void ask_for(const std::function<void(ImageOptions&)>& edit);
    /// Makes an edit that has been asked for.
    void change_options(const std::function<void(ImageOptions&)>& edit);
    /// Takes the lock itself, and may wait.
    [[nodiscard]] std::optional<Interval> fetch_range();

    [[nodiscard]] Extent extent() const override { return frame_.extent(source().original()); }
    [[nodiscard]] std::optional<Backdrop> as_backdrop() const override {
        return frame_.backdrop(source().original());
    }
    void check_scales(Scales scales) const override;
    [[nodiscard]] bool covers(const Surface& surface) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    [[nodiscard]] bool can_share_range() const override { return !is_complex(); }
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;
    void tell_of_findings() override { clip_watch_.tell(); }

private:
    [[nodiscard]] Digesting digesting(const Plan& plan) const override;

    [[nodiscard]] bool is_complex() const { return options_.kind == ImageKind::complex; }
    [[nodiscard]] Limits edges_in_pixels() const;
    [[nodiscard]] PlacedImage place_in_view() const;
    [[nodiscard]] bool replaces(const Surface& surface) const;
    [[nodiscard]] bool needs_range();
    void find_range(const core::Queue& queue, kernel::Bundle* bundle = nullptr);
    /// Brings the aggregate up to date, and the range too where one pass can find both.
    void reduce(const core::Queue& queue, const PlacedImage& placed, kernel::Bundle* bundle);
    [[nodiscard]] ColorScale color_scale(const core::Queue& queue, bool has_background);
    [[nodiscard]] ColorShading color_shading(const Painting& painting) const;
    void watch_colors(const core::Queue& queue);

    /// `x` and `y` lay the tile over the pixels of `placed`.
    void paint(const Surface& surface, const std::optional<ColorScale>& scale, const Tile& tile,
               const PlacedImage& placed, const AxisMap& x, const AxisMap& y) const;
    /// The digest's detail where it now falls, and its overview around that.
    void paint_roughly(const Surface& surface, const std::optional<ColorScale>& scale,
                       const ImageDigest& digest) const;

    /// What `update` and the setters go by, since they do not hold the scene's lock.
    mutable std::mutex asked_mutex_;
    ImageOptions asked_;
    Raster last_array_;

    ImageOptions options_;
    FieldFrame frame_;
    ColorMapping colors_;

    ImageReducer reducer_;
    PercentileFinder percentiles_;
    ClipWatch clip_watch_;
    // Both go by the source's version.
    Cached<std::tuple<std::uint64_t, AxisMap, AxisMap, Shrinking>> reduced_;
    Cached<std::uint64_t> ranged_;
};

}  // namespace lightwell::plot
