#pragma once

#include "core/queue.hpp"

// CUDA loads a kernel when it is first launched. For that it waits for the whole GPU, and holds up
// every other thread's calls meanwhile.

namespace lightwell::kernel {

/// Adds a function that loads one kernel into the current context. Returns true.
bool add_loader(void (*load)());

/// Loads every kernel, once for each CUDA context, so that no later launch pauses the job.
/// A kernel that cannot be loaded now is left for its launch to report. It warns if the driver
/// took long to compile them.
void load_all(const core::Queue& queue);

/// Throws `unavailable`, and says what this build lacks for the GPU.
[[noreturn]] void fail_for_lack_of_code(Device device);

}  // namespace lightwell::kernel
