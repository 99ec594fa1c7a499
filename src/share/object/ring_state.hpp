#pragma once

#include <lightwell/share/ring.hpp>

#include "share/object/ring_inlet.hpp"

namespace lightwell::share {

/// One place of a ring. The ledger says who may touch it.
class RingSlot {
public:
    int index = 0;
    std::weak_ptr<RingState> ring;
    std::shared_ptr<RingBuffer> buffer;  ///< Null until a spare moves in.
    std::shared_ptr<RingInlet> inlet;
    FrameFacts taken;  ///< The frame that was last taken from it.
};

/// What is behind a `Ring`. Every function may be called on any thread. OpenGL's side runs in the
/// group's turn, which a producer with no context never waits for.
class RingState : public std::enable_shared_from_this<RingState> {
public:
    using Seconds = RingLedger::Seconds;

    [[nodiscard]] static std::shared_ptr<RingState> create(const gl::Context& context,
                                                           std::int64_t bytes,
                                                           const RingOptions& options);
    RingState(gl::Context context, std::int64_t bytes, const RingOptions& options);

    /// Throws `object_closed` in a forked child, where another thread may have left it locked.
    [[nodiscard]] RingLedger& ledger() const;
    [[nodiscard]] RingLedger::Counts counts() const;
    [[nodiscard]] core::Queue resolve(Stream stream) const;

    Mapping acquire(const core::Queue& queue, const Dims& shape);
    Mapping acquire_between_takes(const core::Queue& queue, const Dims& shape);
    RingFrame take(bool latest);
    void hand_back(RingSlot& slot);
    [[nodiscard]] bool wait_for_slot(Seconds timeout) const;
    [[nodiscard]] bool wait_for_frame(Seconds timeout) const;
    void close();

private:
    using BufferPtr = std::shared_ptr<RingBuffer>;

    [[nodiscard]] gl::ContextState& group() const { return gl::ContextState::of(context_); }
    /// Publishes what other threads have let go of. Throws if the group has closed.
    void catch_up() const;
    template <class Wait>
    [[nodiscard]] bool wait_in_steps(Seconds timeout, const Wait& wait) const;

    Mapping acquire_with_context(const core::Queue& queue, const Dims& shape);
    Mapping acquire_without_context(const core::Queue& queue, const Dims& shape);
    /// Hold `producers_`.
    const RingQueue& own_queue_beside(const core::Queue& queue);

    /// Does OpenGL's half of the next handoff for free slots.
    void tend(const RingLedger::Chores& chores);
    void make_ready(RingSlot& slot, std::int64_t bytes, const RingQueue& queue);
    /// Gets a frame that a thread with no context wrote into the slot's buffer.
    void deliver(RingSlot& slot);

    void make_spares(std::int64_t bytes, const core::Queue& queue, const RingSlot& next);
    void make_spare(std::int64_t bytes, const core::Queue& queue);
    void drop_unsuitable_spares(std::int64_t bytes, const core::Queue& queue);

    const gl::Context context_;
    const RingOptions options_;
    const std::shared_ptr<RingLedger> ledger_;
    std::vector<std::shared_ptr<RingSlot>> slots_;

    /// Storage that is ready, for the slots that have none or the wrong one.
    std::vector<BufferPtr> spares_;
    /// The size that it first allocated, or 0 once it has allocated another.
    std::optional<std::int64_t> only_size_;

    /// For producers with no context, and for `close`.
    std::mutex producers_;
    RingQueue own_queue_;
};

}  // namespace lightwell::share
