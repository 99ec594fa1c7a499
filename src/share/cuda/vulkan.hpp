#pragma once

#include <array>

#include <lightwell/share/descriptor.hpp>

#include "gl/gpu_identity.hpp"

namespace lightwell::share {

/// Two descriptors of one new binary semaphore on that GPU. CUDA and OpenGL can import a
/// semaphore, but only Vulkan can make one. Throws `Refused`.
[[nodiscard]] std::array<FileDescriptor, 2> export_new_semaphore(const gl::Uuid& gpu);

}  // namespace lightwell::share
