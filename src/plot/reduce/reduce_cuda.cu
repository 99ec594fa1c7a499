// The plain kernels of reductions, built for CUDA.

#include "kernel/bundle.cuh"
#include "kernel/for_each.cuh"
#include "kernel/for_each_prepared.cuh"
#include "plot/reduce/aggregate_job.hpp"
#include "plot/reduce/bin_edges.hpp"
#include "plot/reduce/mend_kernels.hpp"
#include "plot/reduce/percentile_kernels.hpp"
#include "plot/reduce/small_color_cells.hpp"

LIGHTWELL_CUDA_KERNEL(lightwell::plot::AverageSmallColorCells<3>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::AverageSmallColorCells<4>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MergeParts<float>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::MergeParts<double>);
LIGHTWELL_CUDA_PREPARED_KERNEL(lightwell::plot::MendCells<float>);
LIGHTWELL_CUDA_PREPARED_KERNEL(lightwell::plot::MendCells<double>);
LIGHTWELL_CUDA_BUNDLED_KERNEL(lightwell::plot::MendCells<float>);
LIGHTWELL_CUDA_BUNDLED_KERNEL(lightwell::plot::MendCells<double>);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::SelectDigits);
LIGHTWELL_CUDA_KERNEL(lightwell::plot::PlaceEdges);
