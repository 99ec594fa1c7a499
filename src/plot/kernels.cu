// The plain kernels of this layer, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/decor/color_bar_kernels.hpp"
#include "plot/half_frame.hpp"
#include "plot/image/aggregate_job.hpp"
#include "plot/image/shade.hpp"
#include "plot/jpeg_planes.hpp"
#include "plot/pack.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::FillCanvas);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ToHalfFrame);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ToJpegPlanes);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::Pack);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MergeParts<float>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MergeParts<double>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeField);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeColors<false>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::DrawMarks);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintColorBar);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::LabelColorBar);
