#pragma once

#include <memory>

#include <lightwell/plot/arrows_options.hpp>

#include "plot/layers/arrows/vector_layer.hpp"

namespace lightwell::plot {

/// A vector field, as one arrow for each cell.
class ArrowsLayer final : public VectorLayer {
public:
    ArrowsLayer(std::shared_ptr<SceneSync> sync, const ArrowsOptions& options);

    std::optional<ColorScale> shade(const Surface& surface) override;

private:
    [[nodiscard]] double cell_size(const Style& style, const Rect& area) const override;

    const ArrowsOptions options_;
    core::WorkMemory arrows_;
};

}  // namespace lightwell::plot
