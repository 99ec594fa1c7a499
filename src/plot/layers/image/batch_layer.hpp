#pragma once

#include <memory>
#include <mutex>
#include <tuple>

#include <lightwell/plot/images_options.hpp>

#include "plot/layers/image/batch_digest.hpp"
#include "plot/reduce/clip_watch.hpp"
#include "plot/xy/cell_labels.hpp"

namespace lightwell::plot {

/// A batch of images in a grid, with a label on each.
class BatchLayer final : public Layer2d {
public:
    BatchLayer(std::shared_ptr<SceneSync> sync, const ImagesOptions& options);

    /// Before it is drawn.
    void set_label_writer(std::unique_ptr<CellLabelWriter> writer) { writer_ = std::move(writer); }

    void update(const ArrayView& batch, const ImageLabels& labels);
    void set_colormap(const Colormap& colormap);
    /// Without the lock, before `set_range`. Throws if the range does not suit the last batch.
    void ask_for_range(std::optional<double> vmin, std::optional<double> vmax);
    void set_range(std::optional<double> vmin, std::optional<double> vmax) {
        colors_.set_range(vmin, vmax);
    }
    /// Takes the lock itself, and may wait.
    [[nodiscard]] std::optional<Interval> fetch_range();

    [[nodiscard]] Extent extent() const override;
    void check_scales(Scales scales) const override;
    [[nodiscard]] ColorMapping* color_mapping() override;
    [[nodiscard]] bool can_share_range() const override { return options_.normalize; }
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;
    void tell_of_findings() override { clip_watch_.tell(); }

private:
    /// What `update` and `ask_for_range` check against each other.
    struct Asked {
        std::optional<double> vmin;
        std::optional<double> vmax;
        DType dtype = DType::float32;  ///< The last batch's.
    };

    [[nodiscard]] Digesting digesting(const Plan& plan) const override;
    void check(const Asked& asked) const;

    [[nodiscard]] Mosaic mosaic_of(const Operand& batch) const;
    /// With a digest, it has no data.
    [[nodiscard]] Mosaic mosaic() const {
        return mosaic_of((source().has_digest() ? source().originals() : source().operands())[0]);
    }
    [[nodiscard]] Limits edges_in(const Viewport& view, const Mosaic& grid) const;
    [[nodiscard]] PlacedImage place_in(const Viewport& view, const Mosaic& grid,
                                       const ImageOptions& as_image) const;
    [[nodiscard]] MosaicReducer::Method method_for(const Mosaic& grid,
                                                   const ImageOptions& as_image) const;

    void find_range(const core::Queue& queue);
    [[nodiscard]] ColorScale color_scale(const core::Queue& queue, bool has_background);

    /// `x` and `y` lay the cells over the pixels of `rect`.
    void paint(const Surface& surface, const ColorScale& scale, const Raster& cells,
               const Rect& rect, const AxisMap& x, const AxisMap& y) const;
    /// The digest's detail where it now falls, and its overview around that.
    void paint_roughly(const Surface& surface, const ColorScale& scale,
                       const BatchDigest& digest) const;
    void write_labels(const Surface& surface);
    /// Empty if a digest has not kept that element of the grid.
    [[nodiscard]] std::string value_text(const core::Queue& queue, const BatchDigest& digest,
                                         FieldFrame::Index index) const;

    const ImagesOptions options_;
    const LabelTexts classes_;
    const FieldFrame frame_{std::nullopt, Origin::upper};

    std::mutex asked_mutex_;
    Asked asked_;

    ColorMapping colors_;
    bool has_colormap_;
    ImageOptions as_image_;  ///< Those of an image that is shrunk in the same way.

    MosaicReducer reducer_;
    ClipWatch clip_watch_;
    std::unique_ptr<CellLabelWriter> writer_;
    // Both go by the source's version.
    Cached<std::tuple<std::uint64_t, AxisMap, AxisMap, MosaicReducer::Method>> reduced_;
    Cached<std::uint64_t> ranged_;
};

}  // namespace lightwell::plot
