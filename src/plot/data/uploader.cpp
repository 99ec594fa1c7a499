#include "plot/data/uploader.hpp"

#include <algorithm>

#include "core/counting.hpp"

namespace lightwell::plot {

Uploader::Stage* Uploader::stage_for(const core::Queue& queue, std::int64_t bytes) {
    constexpr std::int64_t most_bytes = std::int64_t{256} << 20;
    const auto is_free = [](const Stage& stage) { return stage.last_use.is_over(); };
    const auto found = std::ranges::find_if(stages_, [&](const Stage& stage) {
        return stage.memory.holds(queue, bytes) && is_free(stage);
    });
    if (found != stages_.end()) {
        return &*found;
    }
    // The free ones are too small, and the new one will serve in their place.
    stages_.remove_if(is_free);
    std::int64_t total = bytes;
    for (const Stage& stage : stages_) {
        total += stage.memory.size();
    }
    if (total > most_bytes) {
        return nullptr;
    }
    Stage& fresh = stages_.emplace_back();
    fresh.memory.reserve(queue, bytes + bytes / 8);
    return &fresh;
}

void Uploader::copy(const core::Queue& queue, void* to, const void* from_host, std::int64_t bytes) {
    // CUDA takes its own copy of so little, and returns.
    constexpr std::int64_t little = 64 << 10;
    if (bytes <= little) {
        core::upload_table(queue, to, from_host, bytes);
    } else if (Stage* stage = stage_for(queue, bytes)) {
        const core::Queue idle = idle_queue_.in(queue);
        std::byte* staged = stage->memory.data();
        stage->last_use.append(idle, [&] { core::upload_table(idle, staged, from_host, bytes); });
        stage->last_use.append(queue, [&] { core::copy(queue, to, staged, bytes); });
    } else {
        core::upload(queue, to, from_host, bytes);
        return;
    }
    core::count_host_bytes(queue.is_cuda() ? bytes : 0);
}

}  // namespace lightwell::plot
