#include "share/cuda/timeline.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/counting.hpp"
#include "share/cuda/interop.hpp"
#include "share/cuda/late_release.hpp"

namespace lightwell::share {
namespace {

class CudaTimeline final : public Timeline {
public:
    CudaTimeline(const core::Queue& queue, FileDescriptor descriptor) : home_(queue) {
        CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC description{};  // NOLINT(*-invalid-enum-default-*)
        description.type = CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
        description.handle.fd = descriptor.get();
        const core::cuda::ContextScope scope(home_.context);
        const CUresult result = interop().cuImportExternalSemaphore(&handle_, &description);
        if (result != CUDA_SUCCESS) {
            core::fail(ErrorKind::invalid_argument,
                       "{} cannot import the descriptor: {}; it must be the OPAQUE_FD of a "
                       "timeline semaphore that Vulkan made on that GPU",
                       to_string(home_.device), core::cuda::describe(result));
        }
        descriptor.release();
    }

    ~CudaTimeline() override {
        // The lanes' marks keep the context from counting as quiet.
        release_when_quiet(home_.context,
                           [context = home_.context, handle = handle_, lanes = std::move(lanes_)] {
                               core::cuda::clean_up(context, "destroy a semaphore", [&] {
                                   core::count_host_wait();
                                   return interop().cuDestroyExternalSemaphore(handle);
                               });
                           });
    }

    void wait(std::uint64_t value, Stream stream) override {
        const core::Queue queue = resolve(stream);
        const core::cuda::ContextScope scope(queue.context);
        const StreamId id = id_of(queue);
        const auto mark = mark_on(id);
        CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS parameters{};
        parameters.params.fence.value = value;
        const auto guard = hold_off_releases();
        core::cuda::check(
            interop().cuWaitExternalSemaphoresAsync(&handle_, &parameters, 1, queue.handle),
            "wait for the semaphore");
        mark->record(queue);
        note(id, value);
    }

    void signal(std::uint64_t value, Stream stream) override {
        const core::Queue queue = resolve(stream);
        const core::cuda::ContextScope scope(queue.context);
        const StreamId id = id_of(queue);
        const auto mark = mark_on(id);
        require_rise(id, value);
        CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS parameters{};
        parameters.params.fence.value = value;
        core::cuda::check(
            interop().cuSignalExternalSemaphoresAsync(&handle_, &parameters, 1, queue.handle),
            "signal the semaphore");
        mark->record(queue);
        note(id, value);
    }

    [[nodiscard]] Device device() const override { return home_.device; }

private:
    /// Unlike a handle, it is never used again, and differs between the threads' default streams.
    using StreamId = unsigned long long;

    /// What one stream has been given.
    struct Lane {
        std::shared_ptr<Mark> mark;
        /// What the semaphore is at least, once the stream has passed the mark.
        std::uint64_t least = 0;
    };

    [[nodiscard]] core::Queue resolve(Stream stream) const {
        if (stream.kind() != DeviceKind::cuda) {
            core::fail(ErrorKind::invalid_argument,
                       "a timeline semaphore needs a CUDA stream; on the host, use "
                       "vkWaitSemaphores and vkSignalSemaphore");
        }
        // In this scope, a default stream is that of the semaphore's context.
        const core::cuda::ContextScope scope(home_.context);
        const core::Queue given = core::Queue::of(stream);
        if (!given.shares_memory_with(home_)) {
            core::fail(ErrorKind::invalid_argument,
                       "the semaphore was imported on {}, and the stream belongs to another CUDA "
                       "context, on {}",
                       to_string(home_.device), to_string(given.device));
        }
        const core::Queue queue = given.beside_captures();
        if (core::cuda::capture_of(queue) != core::cuda::Capture::none) {
            core::fail(ErrorKind::misuse,
                       "the stream is being captured into a CUDA graph, which would repeat the "
                       "semaphore's value; wait and signal around the graph's launch");
        }
        return queue;
    }

    [[nodiscard]] static StreamId id_of(const core::Queue& queue) {
        StreamId id = 0;
        core::cuda::check(core::cuda::driver().cuStreamGetId(queue.handle, &id),
                          "identify the CUDA stream");
        return id;
    }

    /// The lane stays while the result is held. No lock is held while work is queued, as a full
    /// stream blocks its thread until another has signalled.
    [[nodiscard]] std::shared_ptr<Mark> mark_on(StreamId id) {
        const std::scoped_lock lock(mutex_);
        if (const auto known = lanes_.find(id); known != lanes_.end()) {
            return known->second.mark;
        }
        std::erase_if(lanes_, [&](const auto& entry) {
            const Lane& lane = entry.second;
            const bool is_over = lane.mark.use_count() == 1 && lane.mark->has_passed();
            reached_ = std::max(reached_, is_over ? lane.least : 0);
            return is_over;
        });
        return lanes_.emplace(id, Lane{Mark::make(home_.context)}).first->second.mark;
    }

    void note(StreamId id, std::uint64_t value) {
        const std::scoped_lock lock(mutex_);
        std::uint64_t& least = lanes_.at(id).least;
        least = std::max(least, value);
    }

    /// A signal that sets a timeline back can leave its waiters stuck. Values that are still
    /// queued on other streams prove nothing, as they may come later.
    void require_rise(StreamId id, std::uint64_t value) {
        const std::scoped_lock lock(mutex_);
        if (const std::uint64_t least = std::max(reached_, lanes_.at(id).least); value <= least) {
            core::fail(ErrorKind::invalid_argument,
                       "a timeline semaphore only rises, so it cannot be set to {} after {}", value,
                       least);
        }
    }

    core::Queue home_;
    CUexternalSemaphore handle_ = nullptr;
    std::mutex mutex_;
    std::map<StreamId, Lane> lanes_;
    /// The highest value of the lanes that are gone.
    std::uint64_t reached_ = 0;
};

}  // namespace

std::shared_ptr<Timeline> import_timeline(const core::Queue& queue, FileDescriptor descriptor) {
    return std::make_shared<CudaTimeline>(queue, std::move(descriptor));
}

}  // namespace lightwell::share
