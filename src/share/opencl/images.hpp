#pragma once

#include "share/opencl/memory.hpp"
#include "share/route/formats.hpp"

namespace lightwell::share::cl {

/// The image format whose texels lie as a pixel buffer's do.
[[nodiscard]] cl_image_format image_format(const Format& format);

}  // namespace lightwell::share::cl
