#pragma once

#include <epoxy/gl.h>

#include <lightwell/core/error.hpp>
#include <lightwell/gl/context.hpp>

#include "kernels.hpp"
#include "timing.hpp"

namespace bench {

/// A headless context on that very GPU. Throws `unavailable`.
inline lightwell::gl::Context context_on(lightwell::Device device) {
    auto context = lightwell::gl::Context::headless(device);
    if (context.cuda_device() != device) {
        throw lightwell::Error(lightwell::ErrorKind::unavailable,
                               "OpenGL (" + context.renderer() + ") is not on the CUDA device");
    }
    return context;
}

/// Waits for CUDA and for the current OpenGL context.
inline void drain_both() {
    check(cudaDeviceSynchronize());
    glFinish();
}

}  // namespace bench
