#include "kernel/for_each.cuh"
#include "share/transfer/transfer_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::share::WriteTexels<lightwell::share::ArraySource>);
LIGHTWELL_CUDA_KERNEL(lightwell::share::WriteTexels<lightwell::share::Nv12Source>);
LIGHTWELL_CUDA_KERNEL(lightwell::share::ReadTexels);
LIGHTWELL_CUDA_KERNEL(lightwell::share::CopyTexels);
