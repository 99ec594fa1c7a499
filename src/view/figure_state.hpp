#pragma once

#include <array>
#include <memory>

#include <lightwell/view/figure.hpp>

#include "core/array_storage.hpp"
#include "plot/scene.hpp"

namespace lightwell::view {

struct FigureState {
    explicit FigureState(const FigureOptions& options) : scene(options) {}

    plot::Scene scene;
    /// Two, since `frame = figure.render()` still holds the last frame while it draws the next.
    std::array<std::shared_ptr<core::ArrayStorage>, 2> frames;
};

struct FigureAccess {
    [[nodiscard]] static plot::Scene& scene(const Figure& figure) { return figure.state_->scene; }
};

}  // namespace lightwell::view
