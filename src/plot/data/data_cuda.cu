// The plain kernels of snapshots, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/data/pack.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::Pack);
