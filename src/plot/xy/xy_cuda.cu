// The plain kernels that points and lines share, built for CUDA.

#include "kernel/for_each.cuh"
#include "kernel/reduce.cuh"
#include "plot/xy/coordinates.hpp"

LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindBounds<float>);
LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindBounds<double>);
LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindNearest);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MergeBounds);
