#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include <lightwell/view/viewer.hpp>

#include "core/fork_watch.hpp"
#include "view/frame/sink.hpp"

namespace lightwell::view {

/// A thread that shows a figure whenever it changes, and what other threads may ask of it.
class FrameLoop {
public:
    using Seconds = std::chrono::duration<double>;
    using SinkFactory = std::function<std::unique_ptr<Sink>()>;

    /// Returns after the first frame, which is after the new thread has called `make_sink`.
    [[nodiscard]] static std::shared_ptr<FrameLoop> start(const Figure& figure,
                                                          const ViewerOptions& options,
                                                          const SinkFactory& make_sink);

    FrameLoop(const Figure& figure, const ViewerOptions& options);
    ~FrameLoop();
    FrameLoop(const FrameLoop&) = delete;
    FrameLoop& operator=(const FrameLoop&) = delete;

    [[nodiscard]] bool is_due() const;
    [[nodiscard]] bool is_open() const;
    [[nodiscard]] std::uint64_t frames() const { return frames_; }
    bool wait(Seconds timeout);
    bool flush(Seconds timeout);
    [[nodiscard]] Array read();
    void close() noexcept;

private:
    void run(const SinkFactory& make_sink) noexcept;
    void show_until_closed(Sink& sink);
    /// Presents the latest data if a `flush` or a `read` is waiting for that.
    bool serve_requests(Sink& sink);
    /// Throws the failure that closed it. Returns `condition()`.
    template <class Condition>
    bool wait_for(std::unique_lock<std::mutex>& lock, Seconds timeout, Condition condition);

    Figure figure_;
    const ViewerOptions options_;
    plot::Scene& scene_;
    /// A forked child has this object, and not its thread.
    core::ForkWatch process_;
    std::atomic<bool> wants_to_close_ = false;
    std::atomic<bool> is_open_ = true;
    std::atomic<std::uint64_t> frames_ = 0;
    /// How often an update is wanted.
    std::atomic<plot::Clock::duration> update_period_{};

    std::mutex mutex_;
    /// On the heap, as a forked child must not destroy one that had waiters.
    std::unique_ptr<std::condition_variable> changed_ = std::make_unique<std::condition_variable>();
    std::uint64_t requests_ = 1;  ///< The first is for the first frame.
    std::uint64_t served_ = 0;
    int readers_ = 0;
    std::optional<Array> read_frame_;
    std::exception_ptr failure_;

    std::mutex joining_;
    std::unique_ptr<std::thread> thread_;
};

}  // namespace lightwell::view
