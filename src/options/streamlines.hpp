#pragma once

#include <tuple>

#include <lightwell/plot/streamlines_options.hpp>

#include "options/table.hpp"

namespace lightwell::options {

template <>
inline constexpr auto table<StreamlinesOptions> = std::tuple{
    Option{"cmap", &StreamlinesOptions::colormap},
    Option{"vmin", &StreamlinesOptions::vmin},
    Option{"vmax", &StreamlinesOptions::vmax},
    Option{"color", &StreamlinesOptions::color},
    Option{"alpha", &StreamlinesOptions::opacity},
    Option{"label", &StreamlinesOptions::label},
    Option{"extent", &StreamlinesOptions::extent},
    Option{"origin", &StreamlinesOptions::origin},
    Option{"spacing", &StreamlinesOptions::spacing},
    Option{"width", &StreamlinesOptions::width},
    Option{"head_size", &StreamlinesOptions::head_size},
    Option{"copy", &StreamlinesOptions::copy},
};

}  // namespace lightwell::options
