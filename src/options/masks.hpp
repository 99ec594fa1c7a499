#pragma once

#include <tuple>

#include <lightwell/plot/keypoints_options.hpp>
#include <lightwell/plot/masks_options.hpp>

#include "options/table.hpp"

// The options of masks, keypoints and segments.
namespace lightwell::options {

template <>
inline constexpr auto table<MasksOptions> = std::tuple{
    Option{"names", &MasksOptions::names},           Option{"alpha", &MasksOptions::opacity},
    Option{"background", &MasksOptions::background}, Option{"outline", &MasksOptions::outline},
    Option{"threshold", &MasksOptions::threshold},   Option{"cmap", &MasksOptions::colormap},
    Option{"legend", &MasksOptions::legend},         Option{"copy", &MasksOptions::copy},
};

template <>
inline constexpr auto table<KeypointsOptions> = std::tuple{
    Option{"edges", &KeypointsOptions::edges},
    Option{"names", &KeypointsOptions::names},
    Option{"threshold", &KeypointsOptions::threshold},
    Option{"normalized", &KeypointsOptions::normalized},
    Option{"radius", &KeypointsOptions::radius},
    Option{"width", &KeypointsOptions::width},
    Option{"color", &KeypointsOptions::color},
    Option{"alpha", &KeypointsOptions::opacity},
    Option{"label", &KeypointsOptions::label},
    Option{"copy", &KeypointsOptions::copy},
};

template <>
inline constexpr auto table<SegmentsOptions> = std::tuple{
    Option{"width", &SegmentsOptions::width},   Option{"color", &SegmentsOptions::color},
    Option{"alpha", &SegmentsOptions::opacity}, Option{"label", &SegmentsOptions::label},
    Option{"copy", &SegmentsOptions::copy},
};

}  // namespace lightwell::options
