// The plain kernels that points and lines share, built for CUDA.

#include "kernel/reduce.cuh"
#include "plot/xy/coordinates.hpp"

LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindBounds);
LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindNearest);
