// The plain kernels of masks, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/masks/mask_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ReadMaskClasses);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PickLabels);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PickMasks<float>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PickMasks<double>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PickMaskBytes);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintMasks);
