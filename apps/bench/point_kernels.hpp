#pragma once

#include <lightwell/core/array.hpp>

namespace bench {

// These work on the default stream, with float32 arrays on the GPU.

/// Normal blobs within the unit square.
struct Blobs {
    int count = 1;
    float deviation = 0;
    float share = 1;  ///< The rest of the points are uniform.
};

/// Fills x and y. With no blobs, the points are uniform.
void fill_points(const lightwell::Array& x, const lightwell::Array& y, Blobs blobs);

/// Fills an array with `periods` of a sine about 1/2, plus uniform noise of that width.
void fill_wave(const lightwell::Array& values, float amplitude, float periods, float noise);

/// Fills an array with values that rise from 0 to 1.
void fill_ramp(const lightwell::Array& values);

/// Clears `counts`, of shape (H, W), and adds each point to its pixel with one `atomicAdd`.
void count_with_atomics(const lightwell::Array& x, const lightwell::Array& y,
                        const lightwell::Array& counts);

}  // namespace bench
