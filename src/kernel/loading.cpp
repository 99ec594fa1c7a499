#include "kernel/loading.hpp"

#include <chrono>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/cuda/fitness.hpp"
#include "core/cuda/gpus.hpp"
#include "core/errors.hpp"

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

[[maybe_unused]] void warn_of_compiling(Device device, std::chrono::duration<double> taken) {
    // The driver keeps what it has compiled, so a later run is quick and needs no warning.
    if (taken < std::chrono::seconds(1)) {
        return;
    }
    const core::cuda::Gpu& gpu = core::cuda::visible_gpus().all.at(device.index);
    if (code_for(core::cuda::this_build(), gpu.capability) == core::cuda::Code::ptx) {
        core::warn(fmt::format(
            "the driver took {:.0f} s to compile the kernels, as this build of Lightwell has only "
            "PTX for {}; build it with CUDAARCHS={}, by an nvcc that knows that GPU",
            taken.count(), gpu.name, gpu.capability));
    }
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
    std::unique_lock lock(loaders().mutex);
    if (!loaders().finished_contexts.contains(queue.context.id)) {
        const core::cuda::ContextScope scope(queue.context);
        const auto start = std::chrono::steady_clock::now();
        for (const auto load : loaders().all) {
            load();
        }
        loaders().finished_contexts.insert(queue.context.id);
        lock.unlock();
        warn_of_compiling(queue.device, std::chrono::steady_clock::now() - start);
    }
#endif
}

void fail_for_lack_of_code(Device device) {
    const core::cuda::Gpus& gpus = core::cuda::visible_gpus();
    const core::cuda::Gpu& gpu = gpus.all.at(device.index);
    const std::string known = obstacle(core::cuda::this_build(), gpus.driver_version, gpu);
    if (!known.empty()) {
        throw Error(ErrorKind::unavailable, known);
    }
    core::fail(ErrorKind::unavailable,
               "this build of Lightwell has no kernels that run on {}; build it with CUDAARCHS={}",
               gpu.name, gpu.capability);
}

}  // namespace lightwell::kernel
