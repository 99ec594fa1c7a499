// The plain kernels of images, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/image/shade.hpp"
#include "plot/layers/image/shade_hue.hpp"
#include "plot/reduce/pick.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeField);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeSmoothField);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeColors<false>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeColors<true>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeDirections);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeComplex);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PickElements);
