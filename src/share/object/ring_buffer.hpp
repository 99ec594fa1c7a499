#pragma once

#include <atomic>

#include "share/object/buffer_object.hpp"
#include "share/object/ring_ledger.hpp"

namespace lightwell::share {

/// The GL buffer of a ring's slot. A producer with a context maps it as any other buffer.
///
/// For one without, OpenGL's thread does its own half of each handoff: `make_ready` before the
/// frame, and `collect` after it. With semaphores that half is only OpenGL's signal and wait, and
/// the GPU gets the very commands of a ring on one thread. Every other route needs a context to map
/// and unmap, so there the buffer stays mapped on the ring's own queue, and an event orders that
/// with the producer's.
class RingBuffer final : public BufferObject {
public:
    RingBuffer(BufferStorage storage, const ShareOptions& options,
               std::shared_ptr<RingLedger> ledger);

    [[nodiscard]] std::string label() const override;

    /// Chooses its route, once: it never serves another device.
    void dedicate(const core::Queue& queue);
    [[nodiscard]] bool fits(std::int64_t bytes) const;
    [[nodiscard]] bool suits(std::int64_t bytes, const core::Queue& queue) const;
    /// Tells the ledger that this is the buffer used last.
    void note_route() const;

    // These need the group current, and the caller's turn.

    /// The end of its next mapping publishes the slot.
    void publish_as(int slot) { published_as_ = slot; }
    /// OpenGL's work so far is its last on the buffer.
    void offer();
    /// Puts OpenGL's later work after the frame.
    void resume();
    void make_ready(const RingQueue& queue);
    /// Undoes `make_ready`, and keeps the first `bytes` of what a producer has written since.
    void collect(std::int64_t bytes);
    [[nodiscard]] bool is_with_gl() const { return holder_ == Holder::gl; }

    // These need no context.

    [[nodiscard]] bool is_ready() const { return holder_ == Holder::ready; }
    /// Starts a frame in order on `queue`. Empty if the buffer is not ready, or does not suit.
    [[nodiscard]] std::optional<Use> borrow(std::int64_t bytes, const core::Queue& queue);
    /// If a driver call fails, the buffer is lost, and it throws.
    void give_back(const Use& use);

    void require_idle() const override;
    void evict() noexcept override;

private:
    enum class Holder : std::uint8_t {
        gl,
        ready,
        producer,
        signalled,  ///< OpenGL must wait for the semaphore before anybody writes again.
        nobody,     ///< It is lost or evicted.
    };

    void act(void (*half)(Gate::Group));
    /// Leaves it alone if `evict` came in between.
    void pass_from_producer(Holder to);

    [[nodiscard]] bool resumes_later() const override { return true; }
    void on_unmapped(bool finished) noexcept override;

    const std::shared_ptr<RingLedger> ledger_;
    std::shared_ptr<const RouteReport> report_;
    core::Queue made_for_;
    Attachment* attachment_ = nullptr;
    bool has_semaphores_ = false;
    std::optional<int> published_as_;

    std::atomic<Holder> holder_ = Holder::gl;
    RingQueue queue_;
    /// Without semaphores: the end of the last work on it, the ring's or a producer's.
    core::Event last_use_;
};

}  // namespace lightwell::share
