// The plain kernels of arrows, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/arrows/arrow_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::MeasureArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShapeArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintArrows);
