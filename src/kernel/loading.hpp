#pragma once

#include "core/queue.hpp"

// CUDA loads a kernel when it is first launched. For that it waits for the whole GPU, and holds up
// every other thread's calls meanwhile.

namespace lightwell::kernel {

/// Adds a function that loads one kernel into the current context. Returns true.
bool add_loader(void (*load)());

/// Loads every kernel, once for each CUDA context, so that no later launch pauses the job.
/// A kernel that cannot be loaded now is left for its launch to report.
void load_all(const core::Queue& queue);

}  // namespace lightwell::kernel
