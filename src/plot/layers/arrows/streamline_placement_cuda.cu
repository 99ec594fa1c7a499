// Streamlines are placed in two launches: one traces a line from every seed, and one block then
// chooses among them, with a thread for each point of a line.

#include "kernel/launch.cuh"
#include "plot/layers/arrows/streamline_placement.hpp"

namespace lightwell::plot {
namespace {

/// Each thread reads its own part of the field, so warps are spread over all the processors.
constexpr int streamline_tracing_threads = 32;
constexpr int streamline_team_threads = StreamlineTracer::line_points;

__global__ void __launch_bounds__(streamline_tracing_threads)
    trace_streamlines(const __grid_constant__ StreamlineTracer tracer) {
    const int seed = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (seed < tracer.seeds.count()) {
        tracer.trace(seed, blockIdx.y == 0 ? 1 : -1);
    }
}

/// The first half of the threads looks downstream, and the second upstream.
class StreamlineBlock {
public:
    template <class Test>
    __device__ int first(int count, const Test& test) {
        for (int done = 0; done < count; done += half) {
            const int found =
                firsts(is_ahead() && done + lane() < count && test(done + lane())).ahead;
            if (found < half) {
                return done + found;
            }
        }
        return count;
    }

    template <class Test>
    __device__ StreamlineSteps cut(StreamlineSteps steps, const Test& test) {
        return firsts(lane() >= (is_ahead() ? steps.ahead : steps.behind) ||
                      test(is_ahead() ? lane() + 1 : -lane() - 1));
    }

    template <class Work>
    __device__ void each(StreamlineSteps steps, const Work& work) {
        if (const int index = static_cast<int>(threadIdx.x) - steps.behind; index <= steps.ahead) {
            work(index);
        }
        __syncthreads();
    }

    __device__ StreamlineSteps traced(const StreamlineTracer& tracer, int seed) {
        return tracer.traced[seed];
    }

private:
    static constexpr int half = streamline_team_threads / 2;
    static constexpr int half_warps = half / 32;

    __device__ static bool is_ahead() { return threadIdx.x < half; }
    __device__ static int lane() { return static_cast<int>(threadIdx.x % half); }

    /// The first lane of each half that passes, or else `half`.
    __device__ StreamlineSteps firsts(bool passes) {
        // Two sets take turns, so that no warp writes to one that another still reads.
        __shared__ unsigned sets[2][2 * half_warps];
        turn_ ^= 1;
        unsigned* votes = sets[turn_];
        const unsigned own = __ballot_sync(~0U, passes);
        if (threadIdx.x % 32 == 0) {
            votes[threadIdx.x / 32] = own;
        }
        __syncthreads();
        const unsigned warps = __ballot_sync(~0U, votes[threadIdx.x % (2 * half_warps)] != 0);
        const auto first_from = [&](int start) {
            const int warp = __ffs(static_cast<int>(warps >> start & ((1U << half_warps) - 1))) - 1;
            return warp < 0 ? int{half}
                            : warp * 32 + __ffs(static_cast<int>(votes[start + warp])) - 1;
        };
        return {first_from(0), first_from(half_warps)};
    }

    int turn_ = 0;
};

/// With no `words`, it keeps them in shared memory.
__global__ void __launch_bounds__(streamline_team_threads)
    choose_streamlines(const __grid_constant__ StreamlineChooser chooser, std::uint32_t* words) {
    extern __shared__ std::uint32_t streamline_words[];
    if (words == nullptr) {
        words = streamline_words;
        for (int index = threadIdx.x; index < chooser.word_count(); index += blockDim.x) {
            words[index] = 0;
        }
        __syncthreads();
    }
    StreamlineBlock team;
    chooser.run(team, words);
}

}  // namespace

void place_streamlines_on_cuda(const core::Queue& queue, const StreamlineChooser& chooser,
                               std::uint32_t* words) {
    constexpr std::size_t most_shared_bytes = 47 * 1024;
    const auto warps = static_cast<unsigned>(
        kernel::ceil_div(chooser.tracer.seeds.count(), streamline_tracing_threads));
    kernel::launch<trace_streamlines>(queue, dim3(warps, 2), streamline_tracing_threads,
                                      chooser.tracer);
    const std::size_t bytes = chooser.word_count() * sizeof(std::uint32_t);
    const bool fits = bytes <= most_shared_bytes;
    kernel::launch<choose_streamlines>(queue, {dim3(1), fits ? bytes : 0}, streamline_team_threads,
                                       chooser, fits ? nullptr : words);
}

}  // namespace lightwell::plot
