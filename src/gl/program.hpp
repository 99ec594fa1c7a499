#pragma once

#include <string_view>

#include "gl/object.hpp"

namespace lightwell::gl {

/// Compiles and links two shaders in the current context. Throws `graphics` with the driver's log.
[[nodiscard]] Object make_program(const Context& context, std::string_view vertex_source,
                                  std::string_view fragment_source);

}  // namespace lightwell::gl
