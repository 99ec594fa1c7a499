// The plain kernels of histograms, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/histogram/bar_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::BoundBars);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::RaiseColumns);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintBars);
