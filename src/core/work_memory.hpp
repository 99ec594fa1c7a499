#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "core/event.hpp"
#include "core/memory.hpp"

namespace lightwell::core {

/// Memory that only Lightwell's own work uses. Unlike `Memory`, giving it up makes no thread wait:
/// it is freed once the device has passed every `LastUse` recorded until then. So all work on it
/// must be followed by such a record, or by a wait, before it is destroyed.
class WorkMemory {
public:
    WorkMemory() = default;
    ~WorkMemory();
    WorkMemory(WorkMemory&& other) noexcept;
    WorkMemory& operator=(WorkMemory&& other) noexcept;

    /// Keeps the memory if it is large enough and where `queue` runs. Else it replaces it, without
    /// its contents, and frees the old after `queue`'s work too. Throws `out_of_memory`, and is
    /// then as it was.
    void reserve(const Queue& queue, std::int64_t bytes);

    /// Whether `reserve` would keep it.
    [[nodiscard]] bool holds(const Queue& queue, std::int64_t bytes) const {
        return bytes <= size_ && queue.context == context_;
    }
    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::int64_t size() const { return size_; }

    template <class T>
    [[nodiscard]] T* as() const {
        return reinterpret_cast<T*>(data_);
    }

private:
    CudaContext context_;
    std::byte* data_ = nullptr;
    std::int64_t size_ = 0;
};

/// An `Event` that follows work on `WorkMemory`, and keeps that from being freed too early. It
/// still does so after it is destroyed.
class LastUse {
public:
    LastUse() = default;
    ~LastUse();
    LastUse(const LastUse&) = delete;
    LastUse& operator=(const LastUse&) = delete;

    /// If no event can be recorded, it waits for the queue instead.
    void record(const Queue& queue);
    void order_before(const Queue& queue) const;
    [[nodiscard]] bool is_done() const;
    /// As `is_done`, but work in a context that is gone or ruined is over too.
    [[nodiscard]] bool is_over() const;

    /// Runs `work`, which queues on `queue`, after the last record, and then records.
    template <class Work>
    void append(const Queue& queue, const Work& work) {
        order_before(queue);
        try {
            work();
        } catch (...) {
            // What was queued before the failure still runs.
            record(queue);
            throw;
        }
        record(queue);
    }

private:
    friend class Graveyard;

    /// Guards the event, which a thread that frees memory may take a share of at any time.
    mutable std::mutex mutex_;
    std::shared_ptr<Event> event_;
    bool is_shared_ = false;
    /// Whether it has been recorded since the last such share was taken.
    std::atomic<bool> is_news_ = false;
};

}  // namespace lightwell::core
