#pragma once

#include <string>

#include "gl/binding.hpp"

namespace lightwell::gl {

/// A new EGL context with no surface, not current. Throws `unavailable`.
[[nodiscard]] Binding create_headless(Device device);

void destroy_headless(const Binding& binding) noexcept;

/// What this machine lacks for NVIDIA's OpenGL, with the remedy; empty if nothing is seen missing.
[[nodiscard]] std::string what_nvidia_gl_lacks(Api api);

}  // namespace lightwell::gl
