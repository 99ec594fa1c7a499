#pragma once

#include <memory>

namespace lightwell::view {

class FrameLoop;

/// A thread that draws while the drivers shut down would crash the process as it exits, so every
/// loop is closed before that. Call it before the loop starts, and again once it has loaded its
/// drivers. Throws `misuse` if another thread has begun the exit.
void close_at_exit(const std::shared_ptr<FrameLoop>& loop);

/// What `Viewer::close_all_for_exit` does.
void close_open_loops();

}  // namespace lightwell::view
