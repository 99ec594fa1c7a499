#include "kernel/for_each.cuh"
#include "plot/layers/band/band_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::TraceBand);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeBand);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::BoxStretches);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SampleBoxes);
