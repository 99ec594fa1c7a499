#pragma once

#include "core/queue.hpp"
#include "plot/layers/arrows/streamline_chooser.hpp"

namespace lightwell::plot {

/// Traces the lines, and fills in those that are kept. They and the `words` start as zeros.
void place_streamlines(const core::Queue& queue, const StreamlineChooser& chooser,
                       std::uint32_t* words);
void place_streamlines_on_cuda(const core::Queue& queue, const StreamlineChooser& chooser,
                               std::uint32_t* words);

}  // namespace lightwell::plot
