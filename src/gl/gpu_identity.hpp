#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <lightwell/core/device.hpp>

namespace lightwell::gl {

/// Names a GPU across CUDA, EGL, OpenGL and Vulkan, which each number them differently.
using Uuid = std::array<std::uint8_t, 16>;

/// Throws `unavailable` for a device that is not there.
[[nodiscard]] Uuid uuid_of_cuda_device(int ordinal);

/// Empty if the current context does not tell, or spans several GPUs.
[[nodiscard]] std::optional<Uuid> uuid_of_current_context();

[[nodiscard]] std::optional<Device> cuda_device_with(const Uuid& uuid);

}  // namespace lightwell::gl
