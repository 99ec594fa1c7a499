#include "plot/decor/mark_batch.hpp"

#include <algorithm>

#include "kernel/for_each.hpp"

namespace lightwell::plot {

void MarkBatch::clear() {
    for (std::vector<MarkRun>& pass : passes_) {
        pass.clear();
    }
    depth_ = 0;
}

void MarkBatch::add(std::size_t pass, const MarkRun& run) {
    if (run.count > 0) {
        passes_.resize(std::max(passes_.size(), pass + 1));
        passes_[pass].push_back(run);
        depth_ = std::max(depth_, pass + 1);
    }
}

void MarkBatch::draw(const core::Queue& queue, const Canvas& canvas, Font& font) const {
    if (depth_ == 0) {
        return;
    }
    const std::uint8_t* atlas = font.atlas(queue);
    for (const std::vector<MarkRun>& pass : passes_) {
        for (std::size_t first = 0; first < pass.size(); first += DrawMarks::most_runs) {
            DrawMarks job{.runs = {}, .atlas = atlas, .canvas = canvas, .lanes = 1};
            std::int64_t count = 0;
            for (std::size_t run = 0; run < job.runs.size() && first + run < pass.size(); ++run) {
                job.runs.at(run) = pass[first + run];
                count += pass[first + run].count;
            }
            if (queue.is_cuda()) {
                // Enough threads for a large box, unless so many marks fill the GPU anyway.
                job.lanes = count <= 1024 ? 256 : 64;
            }
            kernel::for_each(queue, {job.lanes, count}, job);
        }
    }
}

}  // namespace lightwell::plot
