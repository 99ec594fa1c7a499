#pragma once

#include <memory>
#include <tuple>

#include <lightwell/plot/streamlines_options.hpp>

#include "plot/layers/arrows/streamline_kernels.hpp"
#include "plot/layers/arrows/vector_layer.hpp"

namespace lightwell::plot {

/// A vector field, as evenly spread lines that follow it. They depend on the field and the view
/// alone, and not on earlier frames.
class StreamlinesLayer final : public VectorLayer {
public:
    StreamlinesLayer(std::shared_ptr<SceneSync> sync, const StreamlinesOptions& options);

    void aggregate(const Surface& surface) override;
    std::optional<ColorScale> shade(const Surface& surface) override;
    void release() override;

private:
    [[nodiscard]] double cell_size(const Style& style, const Rect& area) const override;
    // In pixels.
    [[nodiscard]] double spacing(const Style& style, const Rect& area) const;
    [[nodiscard]] double step(const Style& style, const Rect& area) const;

    void map_flow(const core::Queue& queue);
    [[nodiscard]] StreamlineChooser place_lines(const Surface& surface);
    void stamp_lines(const Surface& surface, const StreamlineChooser& placed);

    const StreamlinesOptions options_;

    /// By the source's version, the view and the style's scale.
    Cached<std::tuple<std::uint64_t, Viewport, double>> stamped_;
    Rect area_;  ///< The field's part of the viewport.
    FlowMap flow_{};
    StreamlineMask mask_{};
    core::WorkMemory flow_cells_;
    core::WorkMemory points_;
    core::WorkMemory traced_;
    core::WorkMemory kept_;
    core::WorkMemory words_;
    core::WorkMemory coverage_;
};

}  // namespace lightwell::plot
