#include <algorithm>
#include <type_traits>

#include "kernel/bundle.cuh"
#include "plot/reduce/bin_edges.hpp"
#include "plot/reduce/magnitude.hpp"
#include "plot/reduce/percentile_kernels.hpp"
#include "plot/reduce/samples.hpp"

namespace lightwell::plot {
namespace {

constexpr int warp = 32;
constexpr int threads = 512;
constexpr int warps = threads / warp;
constexpr int blocks_per_processor = 2;
constexpr int shared_bins = 8192;

/// A thread has this many loads in flight, and a warp takes a tile of 32 times as many samples.
template <class Value>
constexpr int batch = 64 / sizeof(Value);

/// Loads those of a thread's samples that the line still has, and NaN for the others.
template <class Value>
__device__ __forceinline__ void load_any(const Raster& raster, const std::byte* address,
                                         int remaining, Value (&values)[batch<Value>]) {
    kernel::visit_dtype(raster.dtype, [&](auto type) {
        if constexpr (std::is_same_v<kernel::ValueOf<decltype(type)>, Value>) {
#pragma unroll
            for (int slot = 0; slot < batch<Value>; ++slot) {
                values[slot] = slot * warp < remaining
                                   ? kernel::to_value(kernel::load<decltype(type)>(address))
                                   : std::numeric_limits<Value>::quiet_NaN();
                address += warp * raster.column_stride;
            }
        }
    });
}

/// Calls `visit` with this thread's share of the samples, and with some NaNs.
template <class Value, bool TakesMagnitudes, class Visit>
__device__ __forceinline__ void scan(const Samples& samples, const Visit& visit) {
    constexpr int tile_size = warp * batch<Value>;
    const Raster& raster = samples.raster;
    const int lane = threadIdx.x % warp;
    const bool is_plain = raster.dtype == dtype_of<Value>() &&
                          raster.column_stride == sizeof(Value) && !samples.of_magnitude;
    const auto tiles = kernel::ceil_div<std::int64_t>(raster.columns, tile_size);
    const std::int64_t first = blockIdx.x * warps + threadIdx.x / warp;
    const std::int64_t step = gridDim.x * warps;
    const std::int64_t line_step = step / tiles;
    const std::int64_t tile_step = step % tiles;
    for (std::int64_t line = first / tiles, tile = first % tiles; line < samples.lines();) {
        const std::int64_t column = tile * tile_size + lane;
        const std::byte* address = samples.at(line, column);
        const auto remaining =
            static_cast<int>(min(raster.columns - column, std::int64_t{tile_size}));
        Value values[batch<Value>] = {};
        if (is_plain && remaining > tile_size - warp) {
#pragma unroll
            for (int slot = 0; slot < batch<Value>; ++slot) {
                values[slot] = __ldg(reinterpret_cast<const Value*>(address) + slot * warp);
            }
        } else {
#pragma unroll 1
            for (int part = 0; part <= int{TakesMagnitudes && samples.of_magnitude}; ++part) {
                Value loaded[batch<Value>] = {};
                load_any(raster, address + part * raster.channel_stride, remaining, loaded);
#pragma unroll
                for (int slot = 0; slot < batch<Value>; ++slot) {
                    values[slot] = part == 0 ? loaded[slot] : magnitude(values[slot], loaded[slot]);
                }
            }
        }
        visit(values);
        tile += tile_step;
        line += line_step + (tile >= tiles ? 1 : 0);
        tile -= tile >= tiles ? tiles : 0;
    }
}

template <class Value>
__device__ __forceinline__ void widen_by_share(const Samples& samples, Value floor,
                                               SharedRange* range) {
    Extremes<Value> finite;
    scan<Value, true>(samples, [&](const auto& values) {
#pragma unroll
        for (const Value value : values) {
            if (value > floor) {
                finite.template add<true>(value);
            }
        }
    });
    for (int distance = warp / 2; distance > 0; distance /= 2) {
        finite.widen(__shfl_xor_sync(~0U, finite.low, distance),
                     __shfl_xor_sync(~0U, finite.high, distance));
    }
    if (threadIdx.x % warp == 0) {
        range->include(finite);
    }
}

template <class Value>
__global__ void __launch_bounds__(threads, blocks_per_processor)
    range_kernel(const __grid_constant__ Samples samples, Value floor, SharedRange* range,
                 const std::uint64_t* only_if) {
    if (only_if == nullptr || *only_if != 0) {
        widen_by_share(samples, floor, range);
    }
}

__global__ void __launch_bounds__(threads, blocks_per_processor)
    ranges_kernel(const __grid_constant__ kernel::Several<RangeJob> jobs) {
    const RangeJob& job = jobs.own();
    widen_by_share(job.samples, static_cast<float>(job.floor), job.range);
}

/// A block counts in shared memory, where a warp's increments of one bin cost no more than one.
/// With more bins than fit, each slot goes to the first bin that asks, as a crowded one soon does.
template <class Value, class Rule>
__global__ void __launch_bounds__(threads, blocks_per_processor)
    count_kernel(const __grid_constant__ Samples samples, const Rule rule, int bins,
                 std::uint64_t* counts) {
    constexpr int slots = shared_bins / 2;
    __shared__ unsigned table[shared_bins];
    unsigned* owners = table + slots;  // One more than the bin; 0 while the slot is free.
    const bool all_fit = bins <= shared_bins;
    const auto add = [&](int bin, std::uint64_t count) {
        atomicAdd(reinterpret_cast<unsigned long long*>(counts + bin), count * samples.weight);
    };
    for (int slot = threadIdx.x; slot < min(bins, shared_bins); slot += threads) {
        table[slot] = 0;
    }
    __syncthreads();

    const auto binner = rule.template binner<Value>();
    unsigned total = 0;
    scan<Value, std::is_same_v<Rule, DigitRule>>(samples, [&](const auto& values) {
        if (all_fit) {
#pragma unroll
            for (const Value value : values) {
                if (const int bin = binner(value); bin >= 0) {
                    atomicAdd(&table[bin], 1U);
                }
            }
            return;
        }
#pragma unroll
        for (const Value value : values) {
            if (const int bin = binner(value); bin >= 0) {
                const int slot = bin % slots;
                const unsigned name = bin + 1;
                unsigned owner = *static_cast<volatile unsigned*>(&owners[slot]);
                owner = owner == 0 ? atomicCAS(&owners[slot], 0U, name) : owner;
                if (owner == 0 || owner == name) {
                    atomicAdd(&table[slot], 1U);
                } else {
                    add(bin, 1);
                    ++total;
                }
            }
        }
    });
    __syncthreads();

    for (int slot = threadIdx.x; slot < (all_fit ? bins : slots); slot += threads) {
        if (table[slot] > 0) {
            add(all_fit ? slot : static_cast<int>(owners[slot]) - 1, table[slot]);
            total += table[slot];
        }
    }
    for (int distance = warp / 2; distance > 0; distance /= 2) {
        total += __shfl_xor_sync(~0U, total, distance);
    }
    if (threadIdx.x % warp == 0 && total > 0) {
        add(bins, total);
    }
}

/// Enough to fill the device, and for a block's counts to fit in 32 bits.
unsigned blocks_for(const core::Queue& queue, const Samples& samples) {
    const int processors = kernel::processor_count(queue);
    const std::int64_t tiles = samples.lines() * kernel::ceil_div<std::int64_t>(
                                                     samples.raster.columns, warp * batch<double>);
    return static_cast<unsigned>(
        std::max(std::min<std::int64_t>(kernel::ceil_div<std::int64_t>(tiles, warps),
                                        processors * blocks_per_processor),
                 tiles >> 21));
}

}  // namespace

void widen_range_on_cuda(const core::Queue& queue, const Samples& samples, double floor,
                         SharedRange* range, const std::uint64_t* only_if) {
    const unsigned blocks = blocks_for(queue, samples);
    if (kernel::fits_float(samples.raster.dtype)) {
        kernel::launch<range_kernel<float>>(queue, blocks, threads, samples,
                                            static_cast<float>(floor), range, only_if);
    } else {
        kernel::launch<range_kernel<double>>(queue, blocks, threads, samples, floor, range,
                                             only_if);
    }
}

void widen_ranges_on_cuda(const core::Queue& queue, std::span<const RangeJob> jobs) {
    using Jobs = std::span<const RangeJob>;
    kernel::for_each_several(jobs, [&](const kernel::Several<RangeJob>& several, Jobs part) {
        dim3 blocks(1, 1, static_cast<unsigned>(part.size()));
        for (const RangeJob& job : part) {
            blocks.x = std::max(blocks.x, blocks_for(queue, job.samples));
        }
        kernel::launch<ranges_kernel>(queue, blocks, threads, several);
    });
}

template <class Rule>
void count_on_cuda(const core::Queue& queue, const Samples& samples, const Rule& rule, int bins,
                   std::uint64_t* counts) {
    const unsigned blocks = blocks_for(queue, samples);
    if (kernel::fits_float(samples.raster.dtype)) {
        kernel::launch<count_kernel<float, Rule>>(queue, blocks, threads, samples, rule, bins,
                                                  counts);
    } else {
        kernel::launch<count_kernel<double, Rule>>(queue, blocks, threads, samples, rule, bins,
                                                   counts);
    }
}

template void count_on_cuda(const core::Queue&, const Samples&, const EdgeRule&, int,
                            std::uint64_t*);
template void count_on_cuda(const core::Queue&, const Samples&, const CutEdgeRule&, int,
                            std::uint64_t*);
template void count_on_cuda(const core::Queue&, const Samples&, const DigitRule&, int,
                            std::uint64_t*);

}  // namespace lightwell::plot
