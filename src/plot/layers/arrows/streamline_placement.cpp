#include "plot/layers/arrows/streamline_placement.hpp"

namespace lightwell::plot {
namespace {

/// A team of one thread. It stops at the first that passes a test, and so traces few of the lines.
struct StreamlineLoops {
    template <class Test>
    static int first(int count, const Test& test) {
        int index = 0;
        while (index < count && !test(index)) {
            ++index;
        }
        return index;
    }

    template <class Test>
    static StreamlineSteps cut(StreamlineSteps steps, const Test& test) {
        return {first(steps.ahead, [&](int done) { return test(done + 1); }),
                first(steps.behind, [&](int done) { return test(-done - 1); })};
    }

    template <class Work>
    static void each(StreamlineSteps steps, const Work& work) {
        for (int index = -steps.behind; index <= steps.ahead; ++index) {
            work(index);
        }
    }

    static StreamlineSteps traced(const StreamlineTracer& tracer, int seed) {
        tracer.trace(seed, 1);
        tracer.trace(seed, -1);
        return tracer.traced[seed];
    }
};

}  // namespace

void place_streamlines([[maybe_unused]] const core::Queue& queue, const StreamlineChooser& chooser,
                       std::uint32_t* words) {
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda()) {
        place_streamlines_on_cuda(queue, chooser, words);
        return;
    }
#endif
    StreamlineLoops team;
    chooser.run(team, words);
}

}  // namespace lightwell::plot
