#include "view/remote/nvjpeg.hpp"

#include "core/errors.hpp"

#if LIGHTWELL_WITH_CUDA

#include <mutex>
#include <set>
#include <utility>

#include <lightwell/plot/size.hpp>

#include "core/counting.hpp"
#include "core/cuda/driver.hpp"
#include "io/encode.hpp"
#include "kernel/for_each.hpp"
#include "plot/canvas/jpeg_planes.hpp"
#include "view/remote/nvjpeg_memory.hpp"

namespace lightwell::view {

struct NvJpeg::State {
    explicit State(const core::Queue& its_queue) : queue(its_queue), memory(its_queue) {}
    ~State() {
        core::cuda::clean_up(queue.context, "close nvJPEG", [&] {
            const nvjpeg::Memory::Scope scope(memory);
            // In a ruined context nvJPEG's destructors throw, which aborts the process.
            const CUresult health = core::cuda::driver().cuStreamSynchronize(queue.handle);
            for (const auto& [handle, destroy] : {std::pair{settings, call.destroy_settings},
                                                  {encoder, call.destroy_encoder},
                                                  {library, call.destroy}}) {
                if (handle != nullptr && health == CUDA_SUCCESS) {
                    (void)destroy(handle);
                }
            }
            return health;
        });
    }
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    [[nodiscard]] int sampling() const {
        return io::halves_color(quality) ? nvjpeg::half_color : nvjpeg::full_color;
    }

    /// Returns room for a picture's planes.
    nvjpeg::Planes prepare(Size size, int its_quality) {
        if (std::exchange(quality, its_quality) != its_quality) {
            nvjpeg::check(call.set_quality(settings, quality, queue.handle), "set the quality");
            nvjpeg::check(call.set_sampling(settings, sampling(), queue.handle),
                          "set the sampling");
        }
        const std::size_t pitch = (static_cast<std::size_t>(size.width) + 127) / 128 * 128;
        const std::size_t plane = pitch * size.height;
        planes.reserve(queue, static_cast<std::int64_t>(3 * plane));
        std::byte* first = planes.data();
        return {{first, first + plane, first + 2 * plane}, {pitch, pitch, pitch}};
    }

    void encode(const nvjpeg::Planes& from, Size size) {
        nvjpeg::check(call.encode(library, encoder, settings, &from, sampling(), size.width,
                                  size.height, queue.handle),
                      "encode a frame");
    }

    const nvjpeg::Functions call = nvjpeg::load();
    const core::Queue queue;
    nvjpeg::Memory memory;
    nvjpeg::Handle library = nullptr;
    nvjpeg::Handle encoder = nullptr;
    nvjpeg::Handle settings = nullptr;
    int quality = 0;
    core::WorkMemory planes;
    core::Stopwatch stopwatch;
};

NvJpeg::NvJpeg(const core::Queue& queue) : state_(std::make_unique<State>(queue)) {
    using nvjpeg::check;
    State& state = *state_;
    const core::cuda::ContextScope scope(queue.context);
    const nvjpeg::Memory::Scope memory(state.memory);
    check(state.call.create(0, &nvjpeg::Memory::on_device, &nvjpeg::Memory::pinned, 0,
                            &state.library),
          "start");
    check(state.call.create_encoder(state.library, &state.encoder, queue.handle), "start");
    check(state.call.create_settings(state.library, &state.settings, queue.handle), "start");
}

NvJpeg::~NvJpeg() = default;

void NvJpeg::load_kernels(const core::Queue& queue, int quality) {
    static std::mutex mutex;
    static auto* loaded_in = new std::set<std::uint64_t>;
    if (const std::scoped_lock lock(mutex); !loaded_in->insert(queue.context.id).second) {
        return;
    }
    try {
        const NvJpeg trial(queue);
        const nvjpeg::Memory::Scope memory(trial.state_->memory);
        for (const Size size : {Size{37, 21}, {256, 128}, {770, 550}, {2046, 1090}}) {
            const nvjpeg::Planes planes = trial.state_->prepare(size, quality);
            core::fill_zero(queue, trial.state_->planes.data(), trial.state_->planes.size());
            trial.state_->encode(planes, size);
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // It only spares a later pause, and a real frame will meet whatever was wrong.
    }
}

std::string NvJpeg::encode(const plot::Canvas& frame, int quality) {
    using nvjpeg::check;
    State& state = *state_;
    const core::Queue& queue = state.queue;
    const core::cuda::ContextScope scope(queue.context);
    load_kernels(queue, quality);
    const nvjpeg::Memory::Scope memory(state.memory);
    const nvjpeg::Planes planes = state.prepare({frame.width, frame.height}, quality);
    const auto words = static_cast<std::int64_t>(planes.pitches[0] / 4);
    state.stopwatch.start(queue);
    kernel::for_each(queue, {words, frame.height},
                     plot::ToJpegPlanes{frame, state.planes.as<std::uint32_t>(), words,
                                        io::halves_color(quality)});
    state.encode(planes, {frame.width, frame.height});
    state.stopwatch.stop(queue);
    queue.synchronize();
    std::size_t size = 0;
    check(state.call.retrieve(state.library, state.encoder, nullptr, &size, queue.handle),
          "measure a frame");
    std::string bytes(size, 0);
    check(state.call.retrieve(state.library, state.encoder, bytes.data(), &size, queue.handle),
          "fetch a frame");
    queue.synchronize();
    state.memory.collect();
    core::count_host_bytes(static_cast<std::int64_t>(size));
    bytes.resize(size);
    return bytes;
}

core::Seconds NvJpeg::cost() const {
    // Its kernels are small, and the job's run beside them. This share, which stands for the
    // shading too, is from the slowdowns that apps/bench/watching.py measures.
    constexpr double share_of_the_gpu = 0.15;
    return state_->stopwatch.read().value_or(core::Seconds(0)) * share_of_the_gpu;
}

}  // namespace lightwell::view

#else

namespace lightwell::view {

struct NvJpeg::State {};

NvJpeg::NvJpeg(const core::Queue& /*queue*/) {
    core::fail(ErrorKind::unavailable, "this build has no CUDA");
}

NvJpeg::~NvJpeg() = default;

std::string NvJpeg::encode(const plot::Canvas& /*frame*/, int /*quality*/) {
    core::fail(ErrorKind::unavailable, "this build has no CUDA");
}

core::Seconds NvJpeg::cost() const {
    return {};
}

}  // namespace lightwell::view

#endif
