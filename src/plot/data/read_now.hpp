#pragma once

#include "plot/data/source.hpp"

namespace lightwell::plot {

/// Runs `work(queue)` on a layer's latest data, outside any frame. It takes the scene's lock.
template <class Work>
void read_now(SceneSync& sync, Source& source, const Work& work) {
    const auto lock = sync.hold();
    source.refresh(Freshness::latest);
    core::Queue queue = source.queue();
    queue.handle = source.is_borrowed() ? queue.handle : nullptr;
    sync.timeline.append(queue, [&] {
        source.begin_reading(queue, Freshness::latest);
        work(queue);
    });
    source.end_reading(queue);
}

}  // namespace lightwell::plot
