#pragma once

#include <string_view>

#include "gl/object.hpp"

namespace lightwell::gl {

/// Compiles and links two shaders in the current context. Throws `graphics` with the driver's log.
[[nodiscard]] Object make_program(const Context& context, std::string_view vertex_source,
                                  std::string_view fragment_source);

/// The same, with an output of the vertex shader that transform feedback records, or null.
[[nodiscard]] Object make_program(ContextState& context, std::string_view vertex_source,
                                  std::string_view fragment_source, const char* recorded);

}  // namespace lightwell::gl
