#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "plot/axes2d.hpp"
#include "plot/decor/color_pool.hpp"
#include "plot/decor/margins.hpp"

namespace lightwell::plot {

/// What a scene keeps for arranging its panels. scene_layout.cpp has the work.
struct SceneLayout {
    explicit SceneLayout(Font& font) : decoration(font) {}

    /// Held, with the scene's lock, to add a panel. Either is enough to find one.
    std::mutex grid_mutex;
    bool has_grown = false;
    AxesLinks links;
    bool plans_hold_margins = false;  ///< Whether the last frame that guided digests did.

    // These are of the last layout, and the vectors have an entry for each panel.
    Metrics metrics;
    std::vector<PanelLayout> panels;
    std::vector<Needs> needs;
    std::vector<Place> places;
    std::vector<std::size_t> sharers;  ///< The panels that the shared colour bar stands for.
    std::optional<std::size_t> stray;  ///< One that asked to share it, and cannot.
    ColorPool colors;
    LeftOut left_out;

    DecorBatch decoration;
};

}  // namespace lightwell::plot
