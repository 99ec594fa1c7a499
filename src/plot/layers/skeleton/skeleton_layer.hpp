#pragma once

#include <memory>
#include <tuple>

#include <lightwell/plot/keypoints_options.hpp>

#include "plot/layers/skeleton/skeleton_kernels.hpp"

namespace lightwell::plot {

/// Instances that each have points, and lines between some of them. Keypoints count in the pixels
/// of the panel's image. A segment is an instance of two points, in data coordinates, with no dots.
class SkeletonLayer final : public DetectionLayer {
public:
    SkeletonLayer(std::shared_ptr<SceneSync> sync, const KeypointsOptions& options,
                  bool are_segments = false);
    SkeletonLayer(std::shared_ptr<SceneSync> sync, const SegmentsOptions& options);

    /// `scores` may be null.
    void update_keypoints(const ArrayView& xy, const ArrayView* scores);
    void update_segments(const ArrayView& ends);
    /// Before it is added to its panel.
    void set_series(std::int64_t series) { series_ = series; }

    [[nodiscard]] Extent extent() const override;
    void find_bounds(const core::Queue& queue, Scales scales, SharedBounds* bounds) override;
    void add_to_legend(const Style& style, std::vector<LegendEntry>& entries) const override;
    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    [[nodiscard]] std::string probe(const core::Queue& queue, Point at) const override;
    void release() override;

private:
    /// The capsules of an instance with so many points.
    [[nodiscard]] std::int64_t shapes_for(std::int64_t points) const;
    [[nodiscard]] Joints joints(Scales scales) const;
    [[nodiscard]] Pixel first_color(const Style& style) const;
    [[nodiscard]] const Bone* bones(const core::Queue& queue);
    /// Segments are not cut at the image, as they may lead to another.
    [[nodiscard]] Rect picture() const { return are_segments_ ? viewport().area : clip(); }

    const KeypointsOptions options_;
    const bool are_segments_;
    std::int64_t series_ = 0;
    ClassPalette palette_{Colormap(), 0};

    core::WorkMemory bones_;
    Cached<core::CudaContext> bones_are_in_;
    ShapeTiles<Capsule> capsules_;
    /// By the source's version.
    Cached<std::tuple<std::uint64_t, Viewport, Style, std::optional<Backdrop>>> sorted_;
    mutable core::WorkMemory nearest_;
};

}  // namespace lightwell::plot
