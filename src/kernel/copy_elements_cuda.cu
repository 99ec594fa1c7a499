#include "kernel/copy_elements.hpp"
#include "kernel/for_each.cuh"

LIGHTWELL_CUDA_KERNEL(lightwell::kernel::CopyElements);
