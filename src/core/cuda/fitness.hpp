#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/cuda/gpus.hpp"

// Whether a build's kernels run on a GPU, and what to do if they do not.

namespace lightwell::core::cuda {

struct Build {
    /// Such as 12090 for CUDA 12.9; 0 without CUDA.
    int cuda_version = 0;
    /// CMake's names with spaces between them, such as "80-real 90"; empty if they are not known.
    std::string_view architectures;
};

[[nodiscard]] Build this_build();

enum class Code : std::uint8_t {
    none,
    ptx,  ///< The driver must compile it.
    ready,
};

/// What the build has for a compute capability. It is `ready` where either is not known.
[[nodiscard]] Code code_for(const Build& build, int capability);

/// Why the kernels cannot run there, as "cause; remedy"; empty if they can.
[[nodiscard]] std::string obstacle(const Build& build, int driver_version, const Gpu& gpu);

/// This build's obstacle on the first GPU that has one and that the program can surely see.
[[nodiscard]] std::string first_obstacle(const Gpus& gpus);

/// The first obstacle, or else why the driver of a GPU does not serve. It starts the driver.
[[nodiscard]] std::string why_a_gpu_is_unusable();

}  // namespace lightwell::core::cuda
