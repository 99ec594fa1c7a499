#pragma once

#include <atomic>
#include <tuple>

#include "plot/color/class_colors.hpp"
#include "plot/layers/boxes/box_kernels.hpp"

namespace lightwell::plot {

/// A detector's boxes and their labels. Its aggregate is their shapes, sorted into tiles.
class BoxesLayer final : public DetectionLayer {
public:
    BoxesLayer(std::shared_ptr<SceneSync> sync, const BoxesOptions& options);

    /// Both before the layer is added.
    void set_typesetter(std::unique_ptr<Typesetter> typesetter) {
        typesetter_ = std::move(typesetter);
    }
    /// Which of the panel's colours it has, if neither the user nor classes give any.
    void set_series(std::int64_t series) { series_ = series; }

    void update(const Detections& detections);
    /// Checks it, without the scene's lock, and makes later updates suit it.
    void ask_for_threshold(std::optional<double> threshold);
    void set_threshold(std::optional<double> threshold);

    [[nodiscard]] Extent extent() const override;
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    void release() override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;

private:
    [[nodiscard]] BoxArrays arrays() const;
    [[nodiscard]] BoxPlaces places() const;
    [[nodiscard]] Pixel color(const Style& style) const;
    [[nodiscard]] int text_size(const Style& style) const;
    [[nodiscard]] Typeset typeset(const Surface& surface);

    const BoxesOptions options_;
    const LabelTexts names_;
    std::optional<double> threshold_;
    std::atomic<bool> needs_scores_ = false;
    std::atomic<bool> lacks_scores_ = false;
    std::optional<std::int64_t> series_;
    ClassPalette palette_;
    std::unique_ptr<Typesetter> typesetter_;
    ShapeTiles<BoxShape> tiles_;
    /// By the source's version.
    Cached<std::tuple<std::uint64_t, Viewport, std::optional<Backdrop>, Style>> sorted_;
    mutable core::WorkMemory key_;
};

}  // namespace lightwell::plot
