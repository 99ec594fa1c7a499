// The plain kernels of whole frames, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/canvas/deep_canvas.hpp"
#include "plot/canvas/jpeg_planes.hpp"
#include "plot/canvas/shrink.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::FillCanvas);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ToHalfFrame);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ToJpegPlanes);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShrinkFrame);
