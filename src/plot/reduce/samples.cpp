#include "plot/reduce/samples.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <utility>

#include "kernel/bundle.hpp"
#include "kernel/parallel.hpp"
#include "plot/reduce/bin_edges.hpp"
#include "plot/reduce/load_run.hpp"
#include "plot/reduce/percentile_kernels.hpp"

namespace lightwell::plot {
namespace {

constexpr int run_length = 1024;

/// Gives each task a visitor from `make`, and calls its `add` with runs of values, then `finish`.
template <class Value, class Make>
void scan(const Samples& samples, const Make& make) {
    const Raster& raster = samples.raster;
    const auto runs = kernel::ceil_div<std::int64_t>(raster.columns, run_length);
    // Understating the cost makes tasks long enough to repay a visitor's tables.
    const std::int64_t cost = std::min<std::int64_t>(raster.columns, run_length) / 8;
    kernel::parallel_for(samples.lines() * runs, cost, [&](std::int64_t begin, std::int64_t end) {
        auto visitor = make();
        std::array<Value, run_length> buffer;
        for (std::int64_t index = begin; index < end; ++index) {
            const std::int64_t first = index % runs * run_length;
            const auto count =
                static_cast<int>(std::min<std::int64_t>(raster.columns - first, run_length));
            visitor.add(values_of_run(raster, samples.at(index / runs, first), count,
                                      samples.of_magnitude, buffer.data()),
                        count);
        }
        visitor.finish();
    });
}

template <class Value>
LIGHTWELL_VECTORIZED void widen_each(Value* __restrict lows, Value* __restrict highs,
                                     const Value* __restrict values, int count, Value floor) {
    for (int at = 0; at < count; ++at) {
        Extremes<Value> finite{lows[at], highs[at]};
        finite.template add<true>(values[at] > floor ? values[at]
                                                     : std::numeric_limits<Value>::quiet_NaN());
        lows[at] = finite.low;
        highs[at] = finite.high;
    }
}

template <class Value>
class RangeFinder {
public:
    RangeFinder(double floor, SharedRange* range)
        : floor_(static_cast<Value>(floor)), range_(range) {
        lows_.fill(Extremes<Value>{}.low);
        highs_.fill(Extremes<Value>{}.high);
    }

    void add(const Value* values, int count) {
        widen_each(lows_.data(), highs_.data(), values, count, floor_);
    }
    void finish() {
        range_->include(Extremes<Value>{*std::min_element(lows_.begin(), lows_.end()),
                                        *std::max_element(highs_.begin(), highs_.end())});
    }

private:
    Value floor_;
    SharedRange* range_;
    std::array<Value, run_length> lows_;
    std::array<Value, run_length> highs_;
};

/// Counts in a table of its own. Bins that share a slot there take turns in it.
template <class Value, class Binner>
class Counter {
public:
    Counter(const Binner& binner, std::uint64_t weight, int bins, std::uint64_t* counts)
        : binner_(binner), weight_(weight), bins_(bins), counts_(counts) {}

    void add(const Value* values, int count) {
        const Binner binner = binner_;
        for (int at = 0; at < count; ++at) {
            const int bin = binner(values[at]);
            if (bin < 0) {
                continue;
            }
            Slot& slot = slots_[static_cast<std::size_t>(bin) % slots_.size()];
            if (slot.bin != bin) {
                flush(slot);
                slot = {bin, 0};
            }
            ++slot.count;
        }
    }

    void finish() {
        for (const Slot& slot : slots_) {
            flush(slot);
        }
        std::atomic_ref(counts_[bins_]).fetch_add(total_ * weight_, std::memory_order_relaxed);
    }

private:
    struct Slot {
        int bin;
        std::uint64_t count;
    };

    void flush(const Slot& slot) {
        if (slot.count > 0) {
            std::atomic_ref(counts_[slot.bin])
                .fetch_add(slot.count * weight_, std::memory_order_relaxed);
            total_ += slot.count;
        }
    }

    Binner binner_;
    std::uint64_t weight_;
    int bins_;
    std::uint64_t* counts_;
    std::uint64_t total_ = 0;
    std::array<Slot, 4096> slots_{};
};

/// Calls `visitor` with a float or a double, whichever the samples are computed in.
template <class Visitor>
void visit_value(const Samples& samples, const Visitor& visitor) {
    kernel::fits_float(samples.raster.dtype) ? visitor(0.0F) : visitor(0.0);
}

void widen_small_ranges(const core::Queue& queue, std::span<const RangeJob> jobs) {
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda() && jobs.size() > 1) {
        widen_ranges_on_cuda(queue, jobs);
        return;
    }
#endif
    for (const RangeJob& job : jobs) {
        widen_range(queue, job.samples, job.floor, job.range);
    }
}

}  // namespace

Samples Samples::of(const Raster& raster, bool of_magnitude) {
    if (raster.empty()) {
        return {{.dtype = raster.dtype}};
    }
    Raster read = raster.distinct();
    const std::int64_t weight = (raster.rows / read.rows) * (raster.columns / read.columns);
    read = reads_better_transposed(read) ? read.transposed() : read;
    read.channels = of_magnitude ? 1 : read.channels;
    if (read.channels > 1 && read.column_stride == read.channels * read.channel_stride) {
        read.columns *= std::exchange(read.channels, 1);
        read.column_stride = read.channel_stride;
    }
    if (read.row_stride == read.columns * read.column_stride) {
        read.columns *= read.rows;
        read.rows = 1;
    }
    return {read, of_magnitude, weight};
}

void widen_range([[maybe_unused]] const core::Queue& queue, const Samples& samples, double floor,
                 SharedRange* range, const std::uint64_t* only_if) {
    if (samples.raster.empty()) {
        return;
    }
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        widen_range_on_cuda(queue, samples, floor, range, only_if);
        return;
    }
#endif
    if (only_if != nullptr && *only_if == 0) {
        return;
    }
    visit_value(samples, [&]<class Value>(Value) {
        scan<Value>(samples, [&] { return RangeFinder<Value>(floor, range); });
    });
}

void widen_range(const core::Queue& queue, const RangeJob& job, kernel::Bundle* bundle) {
    const Raster& raster = job.samples.raster;
    if (bundle != nullptr && !raster.empty() && kernel::fits_float(raster.dtype) &&
        job.samples.lines() * raster.columns <= kernel::most_bundled_points) {
        bundle->add<widen_small_ranges>(job);
    } else {
        widen_range(queue, job.samples, job.floor, job.range);
    }
}

template <class Rule>
void count_samples([[maybe_unused]] const core::Queue& queue, const Samples& samples,
                   const Rule& rule, int bins, std::uint64_t* counts) {
    if (samples.raster.empty()) {
        return;
    }
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        count_on_cuda(queue, samples, rule, bins, counts);
        return;
    }
#endif
    visit_value(samples, [&]<class Value>(Value) {
        auto binner = rule.template binner<Value>();
        scan<Value>(samples, [&] {
            return Counter<Value, decltype(binner)>(binner, samples.weight, bins, counts);
        });
    });
}

template void count_samples(const core::Queue&, const Samples&, const EdgeRule&, int,
                            std::uint64_t*);
template void count_samples(const core::Queue&, const Samples&, const CutEdgeRule&, int,
                            std::uint64_t*);
template void count_samples(const core::Queue&, const Samples&, const DigitRule&, int,
                            std::uint64_t*);

}  // namespace lightwell::plot
