#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include <lightwell/share/mapping.hpp>
#include <lightwell/share/route.hpp>

namespace lightwell {

namespace share {
class RingSlot;
class RingState;
}  // namespace share

struct RingOptions {
    int slots = 3;  ///< From 1 to 64.
    /// With no free slot, `acquire` takes that of the oldest frame not yet taken; else it throws.
    bool drop_when_full = false;
    ShareOptions share{};
};

/// A frame that OpenGL may read. Its slot is not written until the frame is handed back.
class [[nodiscard]] RingFrame {
public:
    RingFrame() = default;
    ~RingFrame() { hand_back(); }
    RingFrame(RingFrame&&) noexcept = default;
    RingFrame& operator=(RingFrame&& other) noexcept;

    /// False if there was no frame to take, or it was handed back. The accessors throw then.
    explicit operator bool() const { return slot_ != nullptr; }

    /// A GL buffer that starts with the frame. The name differs from frame to frame.
    [[nodiscard]] std::uint32_t gl_name() const;
    /// The frame's bytes: the ring's size when it was written.
    [[nodiscard]] std::int64_t size() const;
    /// What the producer passed to `acquire`.
    [[nodiscard]] const Dims& shape() const;
    /// Frames count from 0 in the order of `acquire`.
    [[nodiscard]] std::uint64_t number() const;
    /// False for a frame that was taken before.
    [[nodiscard]] bool is_new() const { return is_new_; }

    /// Call it once the GL commands that read the frame are issued, and before the next take.
    void hand_back() noexcept;

private:
    friend class share::RingState;

    std::shared_ptr<share::RingSlot> slot_;
    bool is_new_ = false;
};

/// Buffers that carry frames from compute to OpenGL in turn, so that each side can work on several
/// frames before the GPU switches to the other. Copies name the same ring.
///
/// Create it and take frames where a context of its share group is current. All else works on any
/// thread, and on several at once: a producer needs no GL context.
class Ring {
public:
    /// The first `acquire` allocates every slot, and so does the first at a size that they do not
    /// suit.
    [[nodiscard]] static Ring create(const gl::Context& context, std::int64_t bytes,
                                     const RingOptions& options = {});

    /// Maps the next slot to be overwritten; unmapping publishes the frame. A mapping that an
    /// exception destroys publishes nothing. `shape` only travels with the frame.
    /// Throws `ring_full` with no free slot.
    ///
    /// On a thread with no context, a slot that OpenGL's thread has not made ready yet, as at the
    /// start or after a resize, is stood in for by plain memory; the take copies that, counted.
    /// It waits, counted, only if OpenGL's thread is making the one free slot ready just then.
    Mapping acquire(Stream stream, const Dims& shape = {});

    /// The oldest frame not yet taken; with none, the last one again, unless its slot was reused.
    RingFrame take_next();
    /// As `take_next`, but skips to the newest.
    RingFrame take_latest();

    /// Each waits, counted, until `acquire` has a free slot or a take has a new frame, and returns
    /// false if the timeout passes first. They throw `object_closed` once the ring or its context
    /// is closed, also while they wait.
    [[nodiscard]] bool wait_for_slot(std::chrono::duration<double> timeout) const;
    [[nodiscard]] bool wait_for_frame(std::chrono::duration<double> timeout) const;

    /// Sets the size of later frames. Those already written keep theirs, and can still be taken.
    void resize(std::int64_t bytes);

    /// Frees the slots, for every copy, which waits for the work on them; all but the counts
    /// then throw `object_closed`. A frame that is held, and a slot that another thread is writing,
    /// stay valid until they are given back. Throws `close_while_mapped` if this thread is writing
    /// one.
    void close();

    [[nodiscard]] std::int64_t size() const;
    /// Slots that `acquire` can have without dropping a frame.
    [[nodiscard]] int free_slots() const;
    /// Frames published and not yet taken.
    [[nodiscard]] int waiting_frames() const;
    /// Frames published and never to be taken.
    [[nodiscard]] std::uint64_t dropped_frames() const;

    /// That of the slot acquired last.
    [[nodiscard]] Route route() const;
    [[nodiscard]] RouteReport route_report() const;

private:
    friend struct share::Handles;
    Ring() = default;
    [[nodiscard]] share::RingState& state() const;

    std::shared_ptr<share::RingState> state_;
};

}  // namespace lightwell
