#pragma once

#include <tuple>

#include <lightwell/plot/images_options.hpp>

#include "options/table.hpp"

// The options of a batch of images.
namespace lightwell::options {

template <>
inline constexpr auto table<ImagesOptions> = std::tuple{
    Option{"columns", &ImagesOptions::columns},
    Option{"normalize", &ImagesOptions::normalize},
    Option{"classes", &ImagesOptions::classes},
    Option{"cmap", &ImagesOptions::colormap},
    Option{"vmin", &ImagesOptions::vmin},
    Option{"vmax", &ImagesOptions::vmax},
    Option{"padding", &ImagesOptions::padding},
    Option{"pad_color", &ImagesOptions::pad_color},
    Option{"channel_order", &ImagesOptions::channel_order},
    Option{"channel_axis", &ImagesOptions::channel_axis},
    Option{"copy", &ImagesOptions::copy},
};

}  // namespace lightwell::options
