#pragma once

#include <lightwell/share/image_mapping.hpp>

/// The examples' own computations. Each runs where its data is: on a CUDA stream, or on the CPU.
namespace example {

struct Particle {
    float x;
    float y;
};

/// Turns each about the origin, the inner ones faster.
void swirl(lightwell::Span<Particle> particles, lightwell::Stream stream);

/// Sobel's filter, between contiguous uint8 arrays of (height, width, 3).
void find_edges(const lightwell::ArrayView& picture, const lightwell::MutableArrayView& edges);

/// One generation of Conway's Life in r8 textures. A live cell is 255, and a dead one fades.
void step_life(const lightwell::MappedImage& source, const lightwell::MappedImage& target);

/// Stands in for a camera: fills a uint8 frame of (height, width, 3) with BGR, from the top.
void capture(const lightwell::MutableArrayView& frame, int number);

/// Fills a contiguous float32 field with waves on a slope that rises towards the last row.
void make_waves(const lightwell::MutableArrayView& field, float phase);

/// One step of the wave equation in contiguous float32 fields, with two sources and absorbing
/// shores. `next` holds the step before `now`, and step 0 reads neither.
void step_ripples(const lightwell::ArrayView& now, const lightwell::MutableArrayView& next,
                  long step);

/// The water's height as RGBA8 pixels.
void paint_ripples(const lightwell::ArrayView& water, void* pixels);

}  // namespace example
