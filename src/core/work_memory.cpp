#include "core/work_memory.hpp"

#include <chrono>
#include <cstdlib>
#include <deque>
#include <thread>
#include <unordered_set>
#include <utility>

#include "core/counting.hpp"
#include "core/cuda/operations.hpp"
#include "core/errors.hpp"
#include "core/fork_watch.hpp"
#include "core/host_memory.hpp"

namespace lightwell::core {
namespace {

bool is_past(const Event* event) {
    try {
        return event == nullptr || event->is_done();
    } catch (const Error& error) {
        // A context that is gone or ruined runs nothing more.
        return error.kind() != ErrorKind::out_of_memory;
    }
}

}  // namespace

/// Device memory that has been given up, in line behind the events that it must wait for. While
/// any waits, a thread looks after it, so that it goes back though Lightwell is not called again.
class Graveyard {
public:
    [[nodiscard]] static Graveyard& get() {
        // Never destroyed: the user's static objects may hold figures.
        static auto* instance = new Graveyard;
        return *instance;
    }

    void notice(LastUse& use) {
        const std::scoped_lock lock(mutex_);
        news_.insert(&use);
    }

    void forget(LastUse& use) {
        if (process_.is_in_child()) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        if (news_.erase(&use) > 0) {
            line_up(use);
            sweep_or_come_back();
        }
    }

    void bury(const CudaContext& context, std::byte* data) {
        if (process_.is_in_child()) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        for (LastUse* use : std::exchange(news_, {})) {
            line_up(*use);
        }
        line_.push_back({nullptr, context, data});
        sweep_or_come_back();
    }

    /// Frees what can be freed now.
    void make_room() {
        const std::scoped_lock lock(mutex_);
        sweep();
    }

private:
    /// An event or a block.
    struct Entry {
        std::shared_ptr<const Event> event;
        CudaContext context{};
        std::byte* data = nullptr;
    };

    Graveyard() {
        process_.start();
        // CUDA has started, so this runs before the driver shuts down.
        (void)std::atexit([] {
            if (Graveyard& self = get(); !self.process_.is_in_child()) {
                const std::scoped_lock lock(self.mutex_);
                self.is_exiting_ = true;
            }
        });
    }

    void line_up(LastUse& use) {
        const std::scoped_lock lock(use.mutex_);
        use.is_news_ = false;
        use.is_shared_ = true;
        line_.push_back({use.event_});
    }

    void sweep() {
        for (; !line_.empty() && is_past(line_.front().event.get()); line_.pop_front()) {
            if (line_.front().data != nullptr) {
                cuda::deallocate_unused(line_.front().context, line_.front().data);
            }
        }
    }

    void sweep_or_come_back() {
        sweep();
        if (!line_.empty() && !has_keeper_ && !is_exiting_) {
            std::thread([this] { keep(); }).detach();
            has_keeper_ = true;
        }
    }

    void keep() {
        for (bool has_work = true; has_work;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            const std::scoped_lock lock(mutex_);
            if (!is_exiting_) {
                sweep();
            }
            has_work = has_keeper_ = !is_exiting_ && !line_.empty();
        }
    }

    ForkWatch process_;
    std::mutex mutex_;
    std::unordered_set<LastUse*> news_;
    std::deque<Entry> line_;
    bool has_keeper_ = false;
    bool is_exiting_ = false;
};

WorkMemory::~WorkMemory() {
    if (context_.handle == nullptr) {
        free_host(data_);
    } else if (data_ != nullptr) {
        warn_on_failure([&] { Graveyard::get().bury(context_, data_); });
    }
}

WorkMemory::WorkMemory(WorkMemory&& other) noexcept {
    *this = std::move(other);
}

WorkMemory& WorkMemory::operator=(WorkMemory&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
}

void WorkMemory::reserve(const Queue& queue, std::int64_t bytes) {
    if (holds(queue, bytes)) {
        return;
    }
    if (queue.is_cuda()) {
        Graveyard::get().make_room();
        if (data_ != nullptr) {
            LastUse().record(queue);
        }
    }
    WorkMemory fresh;
    fresh.context_ = queue.context;
    if (bytes > 0) {
        fresh.data_ = queue.is_cuda() ? cuda::allocate(queue, bytes) : allocate_host(bytes);
        fresh.size_ = bytes;
        count_allocation();
    }
    *this = std::move(fresh);
}

LastUse::~LastUse() {
    if (event_ != nullptr) {
        warn_on_failure([&] { Graveyard::get().forget(*this); });
    }
}

void LastUse::record(const Queue& queue) {
    if (!queue.is_cuda() && event_ == nullptr) {
        return;
    }
    try {
        const std::scoped_lock lock(mutex_);
        if (event_ != nullptr && !is_shared_) {
            event_->record(queue);
        } else {
            auto fresh = std::make_shared<Event>();
            fresh->record(queue);
            event_ = std::move(fresh);
            is_shared_ = false;
        }
    } catch (const Capturing&) {
        throw;
    } catch (const Error&) {
        queue.synchronize();
        return;
    }
    if (!is_news_.exchange(true)) {
        Graveyard::get().notice(*this);
    }
}

void LastUse::order_before(const Queue& queue) const {
    if (event_ != nullptr) {
        event_->order_before(queue);
    }
}

bool LastUse::is_done() const {
    return event_ == nullptr || event_->is_done();
}

bool LastUse::is_over() const {
    return is_past(event_.get());
}

}  // namespace lightwell::core
