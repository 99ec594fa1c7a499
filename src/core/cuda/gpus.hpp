#pragma once

#include <string>
#include <vector>

// The machine's NVIDIA GPUs. Finding them needs no toolkit, so a build without CUDA can too.

namespace lightwell::core::cuda {

struct Gpu {
    std::string name = "the GPU";
    /// Such as 86 for compute capability 8.6; 0 if it is not known.
    int capability = 0;
    /// Whether the CPU may touch managed memory while a kernel runs. It may not on WSL2 or Jetson.
    bool shares_managed_memory = true;
};

struct Gpus {
    /// The newest CUDA that the driver supports, such as 12040 for 12.4.
    int driver_version = 0;
    std::vector<Gpu> all;
    /// Whether CUDA_VISIBLE_DEVICES may hide some of them.
    bool may_be_hidden = false;
    /// There is a GPU, and its driver would not start.
    bool has_failed = false;
};

/// Those that CUDA sees, by ordinal. It starts the driver, but makes no context.
[[nodiscard]] const Gpus& visible_gpus();

/// What can be learnt without starting the driver, which would be useless in a later fork.
[[nodiscard]] Gpus glance_at_gpus();

}  // namespace lightwell::core::cuda
