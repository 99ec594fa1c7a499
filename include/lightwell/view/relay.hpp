#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <lightwell/view/viewer.hpp>

namespace lightwell {

namespace view {
class RelayLine;
}

/// A `Server` without the network: you carry its messages to a page and back, as a notebook's
/// kernel does. What they hold is private to one version of Lightwell and its `script()`.
class Relay : public Viewer {
public:
    explicit Relay(const Figure& figure);
    /// Of the options it takes `budget`, `fps` and `name`.
    Relay(const Figure& figure, const ViewerOptions& options);

    /// The page's side, as a JavaScript module for anywidget.
    [[nodiscard]] static std::string script();

    /// Passes on a message from the page. Throws `invalid_argument` or `too_large` for a bad one.
    void send(std::string_view message);

    /// The next binary message for the page; empty if none comes within `timeout`, or once closed.
    /// Call it from one thread at a time.
    [[nodiscard]] std::optional<std::string> receive(std::chrono::duration<double> timeout);

private:
    Relay(const Figure& figure, const ViewerOptions& options,
          std::shared_ptr<view::RelayLine> line);

    std::shared_ptr<view::RelayLine> line_;
};

}  // namespace lightwell
