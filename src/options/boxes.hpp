#pragma once

#include <tuple>

#include <lightwell/plot/boxes_options.hpp>

#include "options/names.hpp"
#include "options/table.hpp"

namespace lightwell::options {

template <>
inline constexpr auto names<BoxFormat> = names_of<BoxFormat>({{"xyxy", BoxFormat::xyxy},
                                                              {"xywh", BoxFormat::xywh},
                                                              {"cxcywh", BoxFormat::cxcywh},
                                                              {"xywhr", BoxFormat::xywhr},
                                                              {"cxcywhr", BoxFormat::cxcywhr},
                                                              {"xyxyxyxy", BoxFormat::xyxyxyxy}});

template <>
inline constexpr auto table<BoxesOptions> = std::tuple{
    Option{"names", &BoxesOptions::names},         Option{"format", &BoxesOptions::format},
    Option{"threshold", &BoxesOptions::threshold}, Option{"normalized", &BoxesOptions::normalized},
    Option{"width", &BoxesOptions::width},         Option{"text_size", &BoxesOptions::text_size},
    Option{"color", &BoxesOptions::color},         Option{"cmap", &BoxesOptions::colormap},
    Option{"label", &BoxesOptions::label},         Option{"copy", &BoxesOptions::copy},
};

}  // namespace lightwell::options
