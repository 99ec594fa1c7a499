// The kernels of batches of images, built for CUDA.

#include "kernel/for_each.cuh"
#include "kernel/for_each_prepared.cuh"
#include "plot/layers/image/mosaic_kernels.hpp"
#include "plot/layers/image/shade_mosaic.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ReduceMosaic<float>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ReduceMosaic<double>);
LIGHTWELL_CUDA_PREPARED_KERNEL(lightwell::plot::ShadeMosaicField);
LIGHTWELL_CUDA_PREPARED_KERNEL(lightwell::plot::ShadeMosaicColors);
