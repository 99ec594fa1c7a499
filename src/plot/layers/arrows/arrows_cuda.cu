// The plain kernels of arrows and streamlines, built for CUDA.

#include "kernel/for_each.cuh"
#include "kernel/for_each_prepared.cuh"
#include "kernel/reduce.cuh"
#include "plot/layers/arrows/arrow_kernels.hpp"
#include "plot/layers/arrows/streamline_kernels.hpp"

LIGHTWELL_CUDA_REDUCTION(lightwell::plot::MeasureArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShapeArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MapFlow);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::StampStreamlines);
LIGHTWELL_CUDA_PREPARED_KERNEL(lightwell::plot::PaintStreamlines);
