// The kernels of contours, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/contour/contour_kernels.hpp"
#include "plot/layers/contour/contour_levels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ChooseLevels);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::InContourTiles<lightwell::plot::PaintContourLines<float>>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::InContourTiles<lightwell::plot::PaintContourLines<double>>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::InContourTiles<lightwell::plot::PaintContourBands<float>>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::InContourTiles<lightwell::plot::PaintContourBands<double>>);
