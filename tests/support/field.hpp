#pragma once

#include <limits>
#include <string>

#include <lightwell/core/counters.hpp>
#include <lightwell/view/figure.hpp>

#include "support/picture.hpp"
#include "view/figure/figure_state.hpp"

// What the tests of images, arrows and histograms share.

namespace lightwell::test {

using Colors = std::vector<Color>;

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();
inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr Color red{255, 0, 0};
inline constexpr Color white{255, 255, 255};
inline constexpr Color green{0, 255, 0};
inline constexpr Color blue{0, 0, 255};
inline constexpr Color clear{0, 0, 0, 0};

inline Colormap thirds() {
    return Colormap(Colors{red, green, blue});
}

inline Picture bare(const ArrayView& array, const ImageOptions& options = {.colormap = thirds()},
                    std::optional<Size> size = {}) {
    Figure figure({.size = size, .bare = true});
    figure.image(array, options);
    return figure.render();
}

/// What a window would say of the first layer at a point.
inline std::string probe(const Figure& figure, double x, double y) {
    plot::Scene& scene = view::FigureAccess::scene(figure);
    const auto lock = scene.lock();
    return scene.panel(0, 0).axes().layers().front()->probe(scene.queue(), {x, y});
}

/// Whether an update and a frame allocate nothing, move no data, and wait at most so often.
template <class Update>
testing::AssertionResult is_steady(Figure& figure, const Update& update, unsigned waits = 0) {
    (void)figure.render();
    const Counters before = counters();
    update();
    (void)figure.render();
    const Counters cost = counters() - before;
    if (cost.allocations == 0 && cost.host_bytes == 0 && cost.host_waits <= waits) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << cost.allocations << " allocations, " << cost.host_bytes
                                       << " bytes and " << cost.host_waits << " waits";
}

}  // namespace lightwell::test
