#pragma once

#include <memory>
#include <tuple>

#include <lightwell/plot/masks_options.hpp>

#include "plot/color/class_colors.hpp"
#include "plot/layers/masks/mask_map.hpp"
#include "plot/xy/detection_layer.hpp"

namespace lightwell::plot {

/// A label map or a stack of masks, stretched over the panel's image.
class MasksLayer final : public DetectionLayer {
public:
    struct Start {
        MasksOptions options;
        Dims shape;  ///< Of its first masks.
    };

    MasksLayer(std::shared_ptr<SceneSync> sync, const Start& start);

    /// `classes` may be null.
    void update(const ArrayView& masks, const ArrayView* classes);

    [[nodiscard]] Digesting plan_digest(const core::Queue& queue,
                                        std::span<const Input> inputs) override;
    [[nodiscard]] Extent extent() const override;
    void check_scales(Scales scales) const override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;
    void release() override;

private:
    [[nodiscard]] MaskArrays arrays_of(const Operand& masks, const Operand& classes) const;
    [[nodiscard]] Digesting digesting(const Plan& plan) const override;

    const MasksOptions options_;
    /// In place of a snapshot it keeps the owner of every element. That is a digest, but exact in
    /// any view, and it reads a stack once where a copy would read it twice and write it too.
    const bool flattens_;
    ClassPalette palette_;

    MaskMap map_;
    Cached<std::tuple<std::uint64_t, AxisMap, AxisMap>> picked_;  ///< By the source's version.
    /// Of `map_` or a digest's, from `aggregate` to the end of the frame.
    MaskPixels shown_;
    Rect shown_rect_;
};

}  // namespace lightwell::plot
