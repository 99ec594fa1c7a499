#include "kernel/loading.hpp"

#include <mutex>
#include <set>
#include <vector>

#if LIGHTWELL_WITH_CUDA
#include "core/cuda/driver.hpp"
#endif

namespace lightwell::kernel {
namespace {

struct Loaders {
    std::mutex mutex;
    std::vector<void (*)()> all;
    std::set<std::uint64_t> finished_contexts;
};

Loaders& loaders() {
    // Never destroyed: a view may draw while the process exits.
    static auto* instance = new Loaders;
    return *instance;
}

}  // namespace

bool add_loader(void (*load)()) {
    const std::scoped_lock lock(loaders().mutex);
    loaders().all.push_back(load);
    return true;
}

void load_all([[maybe_unused]] const core::Queue& queue) {
#if LIGHTWELL_WITH_CUDA
    if (!queue.is_cuda()) {
        return;
    }
    const std::scoped_lock lock(loaders().mutex);
    if (!loaders().finished_contexts.contains(queue.context.id)) {
        const core::cuda::ContextScope scope(queue.context);
        for (const auto load : loaders().all) {
            load();
        }
        loaders().finished_contexts.insert(queue.context.id);
    }
#endif
}

}  // namespace lightwell::kernel
