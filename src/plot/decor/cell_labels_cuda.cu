// The kernel of labels in cells, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/decor/cell_label_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::WriteCellLabels);
