#pragma once

#include <memory>
#include <string>
#include <vector>

#include <lightwell/plot/axes_options.hpp>

#include "plot/data/words.hpp"

namespace lightwell::plot {

/// Text over a panel's data.
struct Annotation {
    Annotation(std::shared_ptr<SceneCore> its_core, std::string first_text,
               const TextOptions& its_options)
        : core(std::move(its_core)), text(std::move(first_text)), options(its_options) {}

    std::shared_ptr<SceneCore> core;
    Words text;
    TextOptions options;
};

/// The words around and over a panel.
struct Captions {
    Words title;
    std::string x_label;
    std::string y_label;
    std::string color_bar_label;
    Corner legend = Corner::top_right;
    std::vector<std::shared_ptr<Annotation>> annotations;
};

}  // namespace lightwell::plot
