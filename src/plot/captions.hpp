#pragma once

#include <memory>
#include <string>
#include <vector>

#include <lightwell/plot/axes_options.hpp>

#include "plot/scene_core.hpp"

namespace lightwell::plot {

/// Text over a panel's data.
struct Annotation {
    std::shared_ptr<SceneCore> core;
    std::string text;
    TextOptions options;
};

/// The words around and over a panel.
struct Captions {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::string color_bar_label;
    Corner legend = Corner::top_right;
    std::vector<std::shared_ptr<Annotation>> annotations;
};

}  // namespace lightwell::plot
