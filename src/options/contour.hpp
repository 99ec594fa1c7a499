#pragma once

#include <tuple>

#include <lightwell/plot/contour_options.hpp>

#include "options/table.hpp"

namespace lightwell::options {

template <>
inline constexpr auto table<ContourOptions> = std::tuple{
    Option{"levels", &ContourOptions::levels}, Option{"filled", &ContourOptions::filled},
    Option{"extent", &ContourOptions::extent}, Option{"origin", &ContourOptions::origin},
    Option{"width", &ContourOptions::width},   Option{"color", &ContourOptions::color},
    Option{"cmap", &ContourOptions::colormap}, Option{"vmin", &ContourOptions::vmin},
    Option{"vmax", &ContourOptions::vmax},     Option{"marks", &ContourOptions::marks},
    Option{"alpha", &ContourOptions::opacity}, Option{"label", &ContourOptions::label},
    Option{"copy", &ContourOptions::copy},
};

}  // namespace lightwell::options
