#include <algorithm>
#include <deque>
#include <thread>

#include <lightwell/share/import.hpp>
#include <lightwell/share/process.hpp>

#include "core/counting.hpp"
#include "core/memory.hpp"
#include "core/trace.hpp"
#include "gl/guards.hpp"
#include "gl/last_work.hpp"
#include "share/export/foreign_buffer.hpp"
#include "share/export/gl_sync.hpp"
#include "share/process/protocol.hpp"
#include "share/process/socket.hpp"
#include "share/route/buffer_storage.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"
#include "share/route/settings.hpp"

namespace lightwell {
namespace share {
namespace {

using namespace std::chrono_literals;
using Receipt = Connection::Receipt;

/// A sender's connection, and what it has said of its ring.
struct Offer {
    Connection sender;
    protocol::Welcome welcome;
    std::vector<FileDescriptor> descriptors;
};

/// Returns why there is no offer, or null.
const char* ask(const std::filesystem::path& socket, Clock::time_point deadline, Offer& offer) {
    offer = {Connection::to(socket), {}, {}};
    if (!offer.sender) {
        return "no sender listens there";
    }
    // A sender that runs answers at once.
    const Clock::time_point patience = std::max(deadline, Clock::now() + 3s);
    Receipt receipt = Receipt::nothing;
    while (receipt == Receipt::nothing && Clock::now() < patience) {
        std::array wanted{offer.sender.readable()};
        poll_until(wanted, patience);
        receipt = offer.sender.receive(offer.welcome, &offer.descriptors);
    }
    if (receipt == Receipt::nothing || receipt == Receipt::closed) {
        return "the sender does not answer";
    }
    if (receipt == Receipt::malformed || offer.welcome.greeting != protocol::magic) {
        core::fail(ErrorKind::invalid_argument, "what listens on {} is no ring of this Lightwell",
                   core::quote(socket.native()));
    }
    return offer.welcome.slots == 0 ? "the sender has another viewer" : nullptr;
}

Offer wait_for_offer(const std::filesystem::path& socket, Clock::time_point deadline) {
    Offer offer;
    while (const char* obstacle = ask(socket, deadline, offer)) {
        if (Clock::now() >= deadline) {
            core::fail(ErrorKind::unavailable, "cannot connect to {}: {}",
                       core::quote(socket.native()), obstacle);
        }
        std::this_thread::sleep_for(10ms);
    }
    return offer;
}

MemoryLayout checked_layout(const Offer& offer) {
    const protocol::Welcome& welcome = offer.welcome;
    if (welcome.slots != offer.descriptors.size() || welcome.kind > 0xFF ||
        welcome.frame_size <= 0 || welcome.frame_size >= welcome.allocation_size) {
        core::fail(ErrorKind::invalid_argument,
                   "the sender's layout does not fit: {} frames of {} bytes, in {} descriptors of "
                   "{} bytes",
                   welcome.slots, welcome.frame_size, offer.descriptors.size(),
                   welcome.allocation_size);
    }
    MemoryLayout layout{.kind = static_cast<DescriptorKind>(welcome.kind),
                        .allocation_size = welcome.allocation_size,
                        .size = welcome.frame_size + protocol::spare_bytes};
    if (welcome.device_uuid != DeviceUuid{}) {
        layout.device_uuid = welcome.device_uuid;
    }
    for (const FileDescriptor& descriptor : offer.descriptors) {
        check_layout(descriptor.get(), layout);
    }
    return layout;
}

/// For an OpenGL that cannot address the slots: one buffer of its own, filled through the host.
class Staging {
public:
    Staging(gl::ContextState& context, const Offer& offer, const MemoryLayout& layout)
        : buffer_(context) {
        const bool on_cuda = layout.kind == DescriptorKind::opaque;
        for (const FileDescriptor& descriptor : offer.descriptors) {
            slots_.push_back(ImportedMemory::open(descriptor.get(), layout,
                                                  on_cuda ? Stream::cuda() : Stream::cpu()));
        }
        buffer_.allocate(offer.welcome.frame_size);
        if (on_cuda) {
            queue_ = core::Queue::of(Stream::cuda(), slots_.front().device());
            bounce_ = core::Memory(core::Queue{}, buffer_.size());
        }
    }

    [[nodiscard]] GLuint fetch(std::size_t slot) const {
        const void* bytes = slots_[slot].data();
        if (queue_.is_cuda()) {
            core::download(queue_, bounce_.data(), bytes, buffer_.size());
            bytes = bounce_.data();
        } else {
            core::count_host_bytes(buffer_.size());
        }
        const gl::Bound bound(GL_COPY_WRITE_BUFFER, buffer_.name());
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, buffer_.size(), bytes);
        return buffer_.name();
    }

private:
    std::vector<ImportedMemory> slots_;
    BufferStorage buffer_;
    core::Queue queue_;
    core::Memory bounce_;
};

}  // namespace

class ReceiverState final : public gl::ContextResource {
public:
    ReceiverState(gl::ContextState& context, Offer offer, bool strict)
        : context_(context),
          frame_size_(offer.welcome.frame_size),
          is_ours_(offer.descriptors.size()),
          cache_(std::in_place, context),
          last_work_(context) {
        const MemoryLayout layout = checked_layout(offer);
        route = layout.kind == DescriptorKind::memfd ? Route::host_mapped : Route::imported;
        try {
            for (const FileDescriptor& descriptor : offer.descriptors) {
                buffers_.emplace_back(context, descriptor.get(), layout);
            }
        } catch (const Refused& refused) {
            if (strict || strict_from_environment()) {
                core::fail(ErrorKind::unavailable,
                           "strict mode forbids staging another process's frames: {}",
                           refused.what());
            }
            buffers_.clear();
            staging_.emplace(context, offer, layout);
            route = Route::staged;
            if (context.is_first("staged from a process")) {
                core::warn(fmt::format(
                    "another process's frames are staged through the host, which is slow: {}",
                    refused.what()));
            }
        }
        last_work_.note();
        sender_ = std::move(offer.sender);
    }

    [[nodiscard]] bool is_connected() const {
        const gl::Turn turn = context_.take_turn();
        return sender_ || !waiting_.empty();
    }

    std::optional<ReceivedFrame> take(bool latest, Clock::time_point deadline) {
        const core::TraceRange range("take frame of another process");
        gl::Turn turn = enter(context_, "the ring's receiver");
        if (!wait_for_frame(deadline, turn)) {
            return std::nullopt;
        }
        for (; latest && waiting_.size() > 1; waiting_.pop_front()) {
            give_back(waiting_.front().slot);
        }
        const protocol::FrameReady frame = waiting_.front();
        waiting_.pop_front();
        last_work_.follow();
        const GLuint name = show(frame.slot);
        last_work_.note();
        return ReceivedFrame{name, frame_size_, Dims(std::span(frame.shape.data(), frame.rank)),
                             frame.number};
    }

    void require_idle() const override {}

    void evict() noexcept override {
        leaving_.clear();
        waiting_.clear();
        buffers_.clear();
        staging_.reset();
        cache_.reset();
        last_work_.forget();
        sender_ = {};  // Last, as the sender then reuses every slot.
    }

    Route route = Route::undecided;

private:
    GLuint show(std::uint32_t slot) {
        if (staging_) {
            const GLuint name = staging_->fetch(slot);
            give_back(slot);
            return name;
        }
        if (shown_) {
            leaving_.emplace_back(*shown_, context_);
        }
        shown_ = slot;
        cache_->forget(buffers_[slot].name(), frame_size_);
        return buffers_[slot].name();
    }

    /// Other threads have their turns while it waits for the sender.
    bool wait_for_frame(Clock::time_point deadline, gl::Turn& turn) {
        for (bool is_counted = false;; is_counted = true) {
            for (; !leaving_.empty() && leaving_.front().second.has_passed();
                 leaving_.pop_front()) {
                give_back(leaving_.front().first);
            }
            hear_sender();
            const Clock::duration left = deadline - Clock::now();
            if (!waiting_.empty() || !sender_ || left <= 0s) {
                return !waiting_.empty();
            }
            if (!is_counted) {
                core::count_host_wait();
            }
            if (leaving_.empty()) {
                std::array wanted{sender_.readable()};
                turn.unlock();
                // Nothing wakes it for frames that another thread's take has heard of and left.
                poll_until(wanted, std::min(deadline, Clock::now() + 10ms));
                turn.lock();
            } else {  // The sender may be waiting for that very slot.
                (void)leaving_.front().second.has_passed(std::min<Clock::duration>(left, 200us));
            }
        }
    }

    void hear_sender() {
        while (sender_) {
            protocol::FrameReady frame;
            const Receipt receipt = sender_.receive(frame);
            if (receipt == Receipt::nothing) {
                return;
            }
            if (receipt == Receipt::packet && frame.slot < is_ours_.size() &&
                !is_ours_[frame.slot] && frame.rank <= frame.shape.size()) {
                is_ours_[frame.slot] = true;
                waiting_.push_back(frame);
                continue;
            }
            sender_ = {};
            if (receipt != Receipt::closed) {
                core::warn("the ring's sender announced a frame that cannot be; it was dropped");
            }
        }
    }

    void give_back(std::uint32_t slot) {
        is_ours_[slot] = false;
        sender_.send(protocol::SlotFree{slot});
    }

    gl::ContextState& context_;
    std::int64_t frame_size_;
    Connection sender_;
    std::vector<bool> is_ours_;
    std::deque<ForeignBuffer> buffers_;
    std::optional<Staging> staging_;
    std::optional<ReadCache> cache_;
    gl::LastWork last_work_;
    std::deque<protocol::FrameReady> waiting_;
    std::optional<std::uint32_t> shown_;
    /// Slots that go back once OpenGL has finished reading them.
    std::deque<std::pair<std::uint32_t, GlFence>> leaving_;
};

}  // namespace share

RingReceiver RingReceiver::connect(const gl::Context& context, const std::filesystem::path& socket,
                                   const ReceiverOptions& options) {
    gl::ContextState& current = share::current_state(context, "a ring's receiver");
    RingReceiver receiver;
    receiver.state_ = current.admit(std::make_unique<share::ReceiverState>(
        current, share::wait_for_offer(socket, share::deadline_after(options.timeout)),
        options.strict));
    return receiver;
}

share::ReceiverState& RingReceiver::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from ring");
    }
    return *state_;
}

std::optional<ReceivedFrame> RingReceiver::take_next(std::chrono::duration<double> timeout) const {
    return state().take(false, share::deadline_after(timeout));
}

std::optional<ReceivedFrame> RingReceiver::take_latest(
    std::chrono::duration<double> timeout) const {
    return state().take(true, share::deadline_after(timeout));
}

bool RingReceiver::is_connected() const {
    return state().is_connected();
}

Route RingReceiver::route() const {
    return state().route;
}

}  // namespace lightwell
