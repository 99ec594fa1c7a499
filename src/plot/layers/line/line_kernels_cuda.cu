#include "kernel/for_each.cuh"
#include "plot/layers/line/crowd_kernels.hpp"
#include "plot/layers/line/dash_kernels.hpp"
#include "plot/layers/line/smoothing_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::FindCrowdColumns);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MarkCrowd);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintCrowd);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ClearMasks);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MeasureLines);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::TraceDashes);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SmoothRuns);
