#pragma once

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

/// Draws the frame as RGBA16F, each channel from 0 to 1. To the target, that is a canvas twice as
/// wide, whose rows must be aligned to 8 bytes.
void draw_in_halves(FrameSource::Frame& frame, Size size, plot::FrameOptions options,
                    Target& target);

}  // namespace lightwell::view
