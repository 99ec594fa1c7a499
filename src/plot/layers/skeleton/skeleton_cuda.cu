// The kernels of keypoints and segments, built for CUDA.

#include "kernel/reduce.cuh"
#include "plot/layers/skeleton/skeleton_kernels.hpp"
#include "plot/xy/shape_tiles.cuh"

LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindJointBounds);
LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindNearestCapsule);
LIGHTWELL_CUDA_SHAPE_MAKER(lightwell::plot::Capsule, lightwell::plot::MakeCapsules);
LIGHTWELL_CUDA_SHAPE_PAINTER(lightwell::plot::Capsule, lightwell::plot::PaintCapsules);
