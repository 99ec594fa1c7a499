// The plain kernels of images, arrows and histograms, built for CUDA.

#include "kernel/for_each.cuh"
#include "plot/arrows/arrow_kernels.hpp"
#include "plot/histogram/bar_kernels.hpp"
#include "plot/histogram/flatten.hpp"
#include "plot/image/percentile_kernels.hpp"
#include "plot/image/shade.hpp"
#include "plot/image/shade_hue.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeSmoothField);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeColors<true>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeDirections);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShadeComplex);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SelectDigits);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MeasureArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::ShapeArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintArrows);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::Gather);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PlaceEdges);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::BoundBars);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::RaiseColumns);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PaintBars);
