#pragma once

#include <tuple>

#include <lightwell/plot/band_options.hpp>
#include <lightwell/plot/reference_options.hpp>

#include "options/names.hpp"
#include "options/table.hpp"

// The options of bands and references. Neither is a way to show one array, so they are no `Kind`.
namespace lightwell::options {

template <>
inline constexpr auto table<BandOptions> = std::tuple{
    Option{"color", &BandOptions::color},
    Option{"alpha", &BandOptions::opacity},
    Option{"label", &BandOptions::label},
    Option{"copy", &BandOptions::copy},
};

template <>
inline constexpr auto table<ReferenceLineOptions> = std::tuple{
    Option{"width", &ReferenceLineOptions::width},
    Option{"color", &ReferenceLineOptions::color},
    Option{"alpha", &ReferenceLineOptions::opacity},
    Option{"dashes", &ReferenceLineOptions::dashes},
    Option{"label", &ReferenceLineOptions::label},
};

template <>
inline constexpr auto table<ReferenceSpanOptions> = std::tuple{
    Option{"color", &ReferenceSpanOptions::color},
    Option{"alpha", &ReferenceSpanOptions::opacity},
    Option{"label", &ReferenceSpanOptions::label},
};

}  // namespace lightwell::options
