// The kernels that bring a layer from the host into a GPU's frame, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/xy/host_picture_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::LaySheet);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::IncludeHostBounds);
