#include "kernel/for_each.cuh"
#include "plot/layers/reference/reference_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::IncludePlaces);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintReference);
