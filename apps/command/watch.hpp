#pragma once

#include <lightwell/view/recorder.hpp>
#include <lightwell/view/server.hpp>
#include <lightwell/view/window.hpp>

namespace lightwell::command {

/// From here on Ctrl-C, or the like, asks the program to finish its files. A second one ends it.
void catch_interrupts();
[[nodiscard]] bool is_interrupted();

// Each returns when the user is done. A recorder gets `fps` frames for each second until then.
void watch(Window& window, Recorder& recorder, double fps);
void watch(const Server& server, Recorder* recorder, double fps);

}  // namespace lightwell::command
