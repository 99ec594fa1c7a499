#pragma once

#include <cstdint>

#include "core/queue.hpp"
#include "gl/context_state.hpp"

namespace lightwell::share {

/// The kinds of OpenGL driver, which each export in their own way.
enum class Platform : std::uint8_t { mesa_hardware, nvidia, software, other };

[[nodiscard]] Platform platform_of(const gl::ContextState& context);

/// Where the context's memory is: the CPU, or the default stream of its GPU. Throws `Refused`.
[[nodiscard]] core::Queue home_queue(const gl::ContextState& context);

}  // namespace lightwell::share
