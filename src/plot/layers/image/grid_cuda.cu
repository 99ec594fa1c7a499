// The plain kernels of images on uneven axes, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/image/grid_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ListGridEdges);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SpanGridPixels);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShareGridElements);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::CountGridCells);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::NumberGridCells);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ReduceGridCells<float>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ReduceGridCells<double>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SpreadGridCells<float>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SpreadGridCells<double>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::CopyBeyondGrid);
