// The kernels of a camera's frames, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/layers/image/camera_kernels.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ConvertYuv<std::uint8_t>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ConvertYuv<std::uint16_t>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::Demosaic<std::uint8_t, false>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::Demosaic<std::uint8_t, true>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::Demosaic<std::uint16_t, false>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::Demosaic<std::uint16_t, true>);
