#pragma once

#include <lightwell/plot/curve_options.hpp>
#include <lightwell/plot/waterfall_options.hpp>

#include "options/table.hpp"

// The options of layers that grow. They are no `Kind`, as they are not made from an array.
namespace lightwell::options {

template <>
inline constexpr auto table<CurveOptions> = std::tuple{
    Option{"window", &CurveOptions::window}, Option{"smooth", &CurveOptions::smooth},
    Option{"width", &CurveOptions::width},   Option{"color", &CurveOptions::colors},
    Option{"alpha", &CurveOptions::opacity}, Option{"label", &CurveOptions::labels},
    Option{"dashes", &CurveOptions::dashes},
};

template <>
inline constexpr auto table<WaterfallOptions> = std::tuple{
    Option{"window", &WaterfallOptions::window},
    Option{"cmap", &WaterfallOptions::colormap},
    Option{"vmin", &WaterfallOptions::vmin},
    Option{"vmax", &WaterfallOptions::vmax},
    Option{"percentiles", &WaterfallOptions::percentiles},
    Option{"norm", &WaterfallOptions::norm},
    Option{"linear_width", &WaterfallOptions::linear_width},
    Option{"nan_color", &WaterfallOptions::nan_color},
    Option{"reduce", &WaterfallOptions::reduction},
    Option{"extent", &WaterfallOptions::extent},
    Option{"step", &WaterfallOptions::step},
    Option{"origin", &WaterfallOptions::origin},
};

}  // namespace lightwell::options
