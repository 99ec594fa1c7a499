#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include <lightwell/share/process.hpp>

#include "core/counting.hpp"
#include "core/event.hpp"
#include "core/fork_watch.hpp"
#include "share/memory/exportable.hpp"
#include "share/memory/system.hpp"
#include "share/process/protocol.hpp"
#include "share/process/socket.hpp"
#include "share/route/buffer_storage.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"

namespace lightwell {
namespace share {

using namespace std::chrono_literals;

/// Its thread takes viewers in, and announces each frame when the GPU has finished it.
class SenderState {
public:
    SenderState(const std::filesystem::path& socket, std::int64_t bytes, Device device, int slots)
        : device_(device), listener_(socket), slots_(slots), wake_(eventfd(0, EFD_CLOEXEC)) {
        process_.start();
        if (!wake_) {
            fail_system("make an eventfd");
        }
        const core::Queue queue = core::Queue::on(device);
        const std::int64_t room = bytes + protocol::spare_bytes;
        for (Slot& slot : slots_) {
            slot.memory =
                queue.is_cuda() ? allocate_cuda_pages(queue, room) : allocate_host_pages(room);
            descriptors_.push_back(slot.memory->descriptor(slot.memory->kind()));
        }
        welcome_ = {
            .slots = static_cast<std::uint32_t>(slots),
            .kind = static_cast<std::uint32_t>(slots_.front().memory->kind()),
            .allocation_size = slots_.front().memory->size(),
            .frame_size = bytes,
            .device_uuid = queue.is_cuda() ? gl::uuid_of_cuda_device(device.index) : gl::Uuid{}};
        thread_ = std::thread([this] { serve(); });
    }

    ~SenderState() {
        {
            const std::scoped_lock lock(mutex_);
            is_closing_ = true;
        }
        eventfd_write(wake_.get(), 1);
        thread_.join();
    }

    SenderState(const SenderState&) = delete;
    SenderState& operator=(const SenderState&) = delete;

    [[nodiscard]] std::int64_t size() const { return welcome_.frame_size; }
    [[nodiscard]] void* data(int slot) const { return slots_[slot].memory->data(); }

    [[nodiscard]] bool has_viewer() {
        const std::scoped_lock lock(mutex_);
        return static_cast<bool>(viewer_);
    }

    [[nodiscard]] std::optional<int> acquire(Stream stream, Clock::time_point deadline) {
        const core::Queue queue = core::Queue::of(stream, device_);
        if (queue.device != device_) {
            core::fail(ErrorKind::invalid_argument, "the ring is on {}, and the stream on {}",
                       to_string(device_), to_string(queue.device));
        }
        queue.beside_captures().require_no_capture();
        std::unique_lock lock(mutex_);
        const auto is_ready = [&] { return failure_ || free_slot(); };
        if (!is_ready() && Clock::now() < deadline) {
            core::count_host_wait();
            slot_freed_.wait_until(lock, deadline, is_ready);
        }
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        const std::optional<int> index = free_slot();
        if (index) {
            Slot& slot = slots_[*index];
            if (slot.was_discarded) {
                slot.written.order_before(queue);
            }
            slot.queue = queue;
            slot.holder = Holder::user;
        }
        return index;
    }

    std::uint64_t send(int index, const Dims& shape) {
        const std::scoped_lock lock(mutex_);
        Slot& slot = slots_[index];
        slot.written.record(slot.queue);
        slot.was_discarded = false;
        slot.holder = Holder::device;
        slot.sent_at = Clock::now();
        slot.frame = {static_cast<std::uint32_t>(index), static_cast<std::uint32_t>(shape.rank()),
                      next_number_};
        std::ranges::copy(shape, slot.frame.shape.begin());
        unfinished_.push_back(index);
        if (!slot.queue.is_cuda()) {
            announce_finished();
        } else if (unfinished_.size() == 1) {
            eventfd_write(wake_.get(), 1);
        }
        return next_number_++;
    }

    void discard(int index) {
        const std::scoped_lock lock(mutex_);
        Slot& slot = slots_[index];
        slot.holder = Holder::nobody;
        slot.was_discarded = true;
        slot_freed_.notify_all();
        slot.written.record(slot.queue);
    }

    [[nodiscard]] bool is_inherited() const { return process_.is_in_child(); }

private:
    enum class Holder : std::uint8_t { nobody, user, device, viewer };

    struct Slot {
        std::shared_ptr<Exportable> memory;
        Holder holder = Holder::nobody;
        core::Queue queue;
        core::Event written;
        /// Then work on it may still be running.
        bool was_discarded = false;
        Clock::time_point sent_at;
        protocol::FrameReady frame;
    };

    // The lock is held for all of these but `serve`.

    [[nodiscard]] std::optional<int> free_slot() const {
        for (int index = 0; index < std::ssize(slots_); ++index) {
            if (slots_[index].holder == Holder::nobody && index != newest_) {
                return index;
            }
        }
        return std::nullopt;
    }

    void announce(Slot& slot) {
        slot.holder = Holder::viewer;
        if (!viewer_ || !viewer_.send(slot.frame)) {
            // The thread may be polling the socket, so it is left to find the viewer gone.
            slot.holder = Holder::nobody;
        }
    }

    void announce_finished() {
        while (!unfinished_.empty() && slots_[unfinished_.front()].written.is_done()) {
            newest_ = unfinished_.front();
            unfinished_.pop_front();
            announce(slots_[*newest_]);
            slot_freed_.notify_all();
        }
    }

    void hear_viewer() {
        protocol::SlotFree freed;
        Connection::Receipt receipt = viewer_.receive(freed);
        for (; receipt == Connection::Receipt::packet && freed.slot < slots_.size() &&
               slots_[freed.slot].holder == Holder::viewer;
             receipt = viewer_.receive(freed)) {
            slots_[freed.slot].holder = Holder::nobody;
        }
        if (receipt != Connection::Receipt::nothing) {
            viewer_ = {};
            for (Slot& slot : slots_) {
                slot.holder = slot.holder == Holder::viewer ? Holder::nobody : slot.holder;
            }
        }
        slot_freed_.notify_all();
    }

    /// False if the caller could not be taken off the queue, as when descriptors have run out.
    bool admit_viewer() {
        Connection caller = listener_.accept();
        if (!caller) {
            return false;
        }
        if (viewer_) {
            hear_viewer();  // It may just have died.
        }
        if (viewer_) {
            caller.send(protocol::Welcome{});
        } else if (caller.send(welcome_, descriptors_)) {
            viewer_ = std::move(caller);
            if (newest_) {
                announce(slots_[*newest_]);
            }
        }
        return true;
    }

    /// An event cannot be polled with a socket. It is asked without a pause while a frame is young,
    /// and then so seldom that the delay stays within an eighth of the frame's age, or 1 ms.
    [[nodiscard]] Clock::time_point next_look() const {
        const Clock::time_point now = Clock::now();
        if (unfinished_.empty()) {
            return now + 24h;
        }
        const Clock::duration age = now - slots_[unfinished_.front()].sent_at;
        return age < 500us && viewer_ ? now : now + std::clamp<Clock::duration>(age / 8, 50us, 1ms);
    }

    void serve() noexcept {
        std::unique_lock lock(mutex_);
        try {
            Clock::time_point listen_from;
            while (!is_closing_ || (viewer_ && !unfinished_.empty() && !gl::drivers_are_gone())) {
                const bool listens = Clock::now() >= listen_from;
                std::array wanted{pollfd{wake_.get(), POLLIN, 0}, viewer_.readable(),
                                  listens ? listener_.readable() : pollfd{-1, 0, 0}};
                const auto deadline = listens ? next_look() : std::min(next_look(), listen_from);
                lock.unlock();
                poll_until(wanted, deadline);
                lock.lock();
                if (eventfd_t count = 0; wanted[0].revents != 0) {
                    eventfd_read(wake_.get(), &count);
                }
                if (wanted[1].revents != 0) {
                    hear_viewer();
                }
                if (wanted[2].revents != 0 && !admit_viewer()) {
                    listen_from = Clock::now() + 20ms;
                }
                announce_finished();
            }
        } catch (...) {
            if (!lock) {
                lock.lock();
            }
            failure_ = std::current_exception();
            viewer_ = {};
            slot_freed_.notify_all();
        }
    }

    const Device device_;
    const Listener listener_;
    std::vector<Slot> slots_;
    std::vector<FileDescriptor> descriptors_;
    protocol::Welcome welcome_;
    FileDescriptor wake_;

    std::mutex mutex_;
    std::condition_variable slot_freed_;
    Connection viewer_;
    std::deque<int> unfinished_;
    /// The last frame that was finished, which is kept for a viewer that comes later.
    std::optional<int> newest_;
    std::uint64_t next_number_ = 0;
    bool is_closing_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
    core::ForkWatch process_;
};

}  // namespace share

OutgoingFrame::~OutgoingFrame() {
    try {
        if (ring_ != nullptr) {
            ring_->discard(slot_);
        }
    } catch (const std::exception& error) {
        core::warn(error.what());
    }
}

OutgoingFrame& OutgoingFrame::operator=(OutgoingFrame&& other) noexcept {
    OutgoingFrame taken(std::move(other));
    std::swap(ring_, taken.ring_);
    std::swap(slot_, taken.slot_);
    return *this;
}

share::SenderState& OutgoingFrame::ring() const {
    if (ring_ == nullptr) {
        share::broken(Rule::use_after_unmap, "an empty outgoing frame");
    }
    return *ring_;
}

void* OutgoingFrame::data() const {
    return ring().data(slot_);
}

std::uint64_t OutgoingFrame::send(const Dims& shape) {
    const std::uint64_t number = ring().send(slot_, shape);
    ring_ = nullptr;
    return number;
}

RingSender RingSender::listen(const std::filesystem::path& socket, std::int64_t bytes,
                              Device device, int slots) try {
    namespace protocol = share::protocol;
    share::check_buffer_size(bytes);
    if (slots < protocol::fewest_slots || slots > protocol::most_slots) {
        core::fail(ErrorKind::invalid_argument,
                   "a ring between processes has from {} to {} slots, not {}",
                   protocol::fewest_slots, protocol::most_slots, slots);
    }
    RingSender sender;
    // A forked child has neither the thread nor a claim to the socket's file.
    sender.state_ = {new share::SenderState(socket, bytes, device, slots),
                     [](const share::SenderState* state) {
                         if (!state->is_inherited()) {
                             delete state;
                         }
                     }};
    return sender;
} catch (const share::Refused& refused) {
    core::fail(ErrorKind::unavailable, "cannot share a ring on {}: {}; {}", to_string(device),
               refused.what(), refused.remedy());
}

share::SenderState& RingSender::state() const {
    if (state_ == nullptr) {
        share::broken(Rule::object_closed, "a moved-from ring");
    }
    return *state_;
}

OutgoingFrame RingSender::acquire(Stream stream, std::chrono::duration<double> timeout) const {
    OutgoingFrame frame;
    if (const auto slot = state().acquire(stream, share::deadline_after(timeout))) {
        frame.ring_ = state_;
        frame.slot_ = *slot;
    }
    return frame;
}

bool RingSender::has_viewer() const {
    return state().has_viewer();
}

std::int64_t RingSender::size() const {
    return state().size();
}

}  // namespace lightwell
