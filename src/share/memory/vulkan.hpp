#pragma once

#include <array>
#include <memory>

#include <lightwell/share/descriptor.hpp>

#include "gl/gpu_identity.hpp"
#include "share/memory/exportable.hpp"

namespace lightwell::share {

/// Two descriptors of one new binary semaphore on that GPU. CUDA, OpenCL and OpenGL can import a
/// semaphore, but only Vulkan can make one. Throws `Refused`.
[[nodiscard]] std::array<FileDescriptor, 2> export_new_semaphore(const gl::Uuid& gpu);

/// Memory on that GPU, for where there is no CUDA to allocate it. It has no address, so `data()` is
/// null. Throws `Refused`.
[[nodiscard]] std::shared_ptr<Exportable> allocate_vulkan_memory(const gl::Uuid& gpu,
                                                                 std::int64_t bytes);

/// Tests set this, to replace a function of Vulkan's as it is called and so inject failures.
using VulkanFunction = void (*)();
extern VulkanFunction (*tamper_with_vulkan)(const char* name, VulkanFunction function);

}  // namespace lightwell::share
