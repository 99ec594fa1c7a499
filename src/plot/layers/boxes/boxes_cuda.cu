// The kernels of boxes, built for CUDA.

#include "kernel/reduce.cuh"
#include "plot/layers/boxes/box_kernels.hpp"
#include "plot/xy/shape_tiles.cuh"

LIGHTWELL_CUDA_SHAPE_MAKER(lightwell::plot::BoxShape, lightwell::plot::MakeBoxShapes);
LIGHTWELL_CUDA_SHAPE_PAINTER(lightwell::plot::BoxShape, lightwell::plot::PaintBoxShapes);
LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindBoxBounds);
LIGHTWELL_CUDA_REDUCTION(lightwell::plot::FindBoxAt);
