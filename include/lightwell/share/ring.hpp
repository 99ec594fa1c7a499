#pragma once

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
/// frames before the GPU switches to the other. Use it where its GL context is current.
class Ring {
public:
    /// The first `acquire` allocates every slot, and so does the first at a size that they do not
    /// suit.
    [[nodiscard]] static Ring create(const gl::Context& context, std::int64_t bytes,
                                     const RingOptions& options = {});

    /// Maps the next slot to be overwritten; unmapping publishes the frame. A mapping that an
    /// exception destroys publishes nothing. `shape` only travels with the frame.
    Mapping acquire(Stream stream, const Dims& shape = {});

    /// The oldest frame not yet taken; with none, the last one again, unless its slot was reused.
    RingFrame take_next();
    /// As `take_next`, but skips to the newest.
    RingFrame take_latest();

    /// Sets the size of later frames. Those already written keep theirs, and can still be taken.
    void resize(std::int64_t bytes);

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
