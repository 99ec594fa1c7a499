#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "view/remote/protocol.hpp"

namespace lightwell::view {

/// The pages that show a figure: where the threads that carry messages meet the frame loop.
///
/// All pages share one picture, at the size of the one that last gave its own. Only the latest
/// picture is kept, and each page takes it when it has room, so none can make another wait.
class Audience {
public:
    using Id = std::uint64_t;
    using Clock = std::chrono::steady_clock;
    using SharedPicture = std::shared_ptr<const protocol::Picture>;

    struct Delivery {
        std::string header;
        SharedPicture picture;
    };

    /// What has happened since the frame loop last asked.
    struct News {
        std::vector<std::pair<Id, InputEvent>> inputs;
        std::optional<protocol::Screen> screen;
        bool has_emptied = false;
        bool wants_file = false;
    };

    // For the carrier.

    /// Empty if there is no room. `wake` says that `next` has something; it runs under the lock.
    [[nodiscard]] std::optional<Id> join(std::function<void()> wake);
    void leave(Id id);
    /// Throws as `protocol::parse` does, also for a page that talks too fast.
    void hear(Id id, std::string_view text);
    /// Calling it says that the last delivery has gone out.
    [[nodiscard]] std::optional<Delivery> next(Id id);
    [[nodiscard]] int size() const { return size_; }

    // For the frame loop.

    /// Waits up to `patience` for a page to say something.
    [[nodiscard]] News take_news(std::chrono::duration<double> patience);
    /// Whether a page would take a new picture now.
    [[nodiscard]] bool wants_picture() const;
    /// Whether one would, or did within the last second.
    [[nodiscard]] bool is_watching() const;
    /// It shows all news taken so far. Null withdraws a picture that is out of date.
    void publish(SharedPicture picture);
    /// Whether no client has room, though one is a page that asks for pictures as fast as it can.
    /// Only such a page asks for reports.
    [[nodiscard]] bool is_link_full() const;
    /// For the pages that have asked for reports. It is sent only when it differs from the last.
    void report(std::string status);
    void order_file(Id id);
    /// For the pages whose orders were in the news.
    void deliver_file(const SharedPicture& file);

private:
    enum class Order : std::uint8_t { none, placed, taken };

    struct Client {
        std::function<void()> wake;
        int room = 0;
        bool is_receiving = false;
        std::uint64_t edition = 0;  ///< Of the last picture that it got.
        Clock::time_point last_ready{};
        std::optional<protocol::Screen> screen{};
        Clock::time_point last_resized{};
        Order order = Order::none;
        SharedPicture file{};
        bool wants_reports = false;
        bool has_status = false;  ///< The latest.

        // Its messages: received, given to the frame loop, and shown in the latest picture.
        std::uint64_t heard = 0;
        std::uint64_t taken = 0;
        std::uint64_t shown = 0;
        /// When it would have sent them all, at the fastest pace allowed.
        Clock::time_point paced{};
        std::vector<std::string> held_keys{};  ///< To be released if it leaves.

        [[nodiscard]] bool is_ready() const { return room > 0 && !is_receiving; }
    };

    void queue_input(Id id, const InputEvent& event);
    void wake_loop();

    mutable std::mutex mutex_;
    std::condition_variable changed_;
    bool has_changed_ = false;
    std::map<Id, Client> clients_;
    std::atomic<int> size_ = 0;
    Id last_id_ = 0;
    News news_;
    /// Whose buttons are down, as the releases that would lift them. Others' pointers wait.
    Id dragger_ = 0;
    std::vector<InputEvent> releases_;
    SharedPicture status_;
    SharedPicture latest_;
    std::uint64_t edition_ = 0;
};

}  // namespace lightwell::view
