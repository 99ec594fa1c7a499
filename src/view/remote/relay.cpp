#include <lightwell/view/relay.hpp>

#include <lightwell/view/server.hpp>

#include "view/live/frame_loop.hpp"
#include "view/remote/page.hpp"
#include "view/remote/remote_sink.hpp"

namespace lightwell {
namespace view {

/// An audience of one, and a way to wait for its next picture.
class RelayLine {
public:
    RelayLine() : id_(*audience_.join([this] { ring(); })) {}

    [[nodiscard]] Audience& audience() { return audience_; }
    void send(std::string_view message) { audience_.hear(id_, message); }

    std::optional<Audience::Delivery> receive(std::chrono::duration<double> patience) {
        if (auto delivery = audience_.next(id_)) {
            return delivery;
        }
        std::unique_lock lock(mutex_);
        bell_.wait_for(lock, patience, [&] { return std::exchange(has_rung_, false); });
        return std::nullopt;
    }

private:
    void ring() {
        const std::scoped_lock lock(mutex_);
        has_rung_ = true;
        bell_.notify_one();
    }

    std::mutex mutex_;
    std::condition_variable bell_;
    bool has_rung_ = false;
    Audience audience_;
    Audience::Id id_;
};

namespace {

class RelayedSink final : public RemoteSink {
public:
    using RemoteSink::RemoteSink;

    [[nodiscard]] std::string address() const override { return "notebook"; }
};

}  // namespace
}  // namespace view

Relay::Relay(const Figure& figure) : Relay(figure, ViewerOptions()) {}

Relay::Relay(const Figure& figure, const ViewerOptions& options)
    : Relay(figure, options, std::make_shared<view::RelayLine>()) {}

Relay::Relay(const Figure& figure, const ViewerOptions& options,
             std::shared_ptr<view::RelayLine> line)
    : Viewer(view::FrameLoop::start(
          figure, {.budget = options.budget, .fps = options.fps, .name = options.name},
          [&] {
              return std::make_unique<view::RelayedSink>(
                  figure, std::shared_ptr<view::Audience>(line, &line->audience()),
                  ServerOptions().quality);
          })),
      line_(std::move(line)) {}

std::string Relay::script() {
    return view::widget_module();
}

void Relay::send(std::string_view message) {
    if (is_open()) {
        line_->send(message);
    }
}

std::optional<std::string> Relay::receive(std::chrono::duration<double> timeout) {
    using Seconds = std::chrono::duration<double>;
    const auto start = plot::Clock::now();
    // In short waits, as closing does not ring.
    for (Seconds left(0); left.count() >= 0 && is_open();) {
        if (const auto delivery = line_->receive(std::min(left, Seconds(0.05)))) {
            return delivery->header + delivery->picture->bytes;
        }
        left = timeout - (plot::Clock::now() - start);
    }
    return std::nullopt;
}

}  // namespace lightwell
