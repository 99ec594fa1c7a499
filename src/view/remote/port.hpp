#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include <lightwell/view/server.hpp>

namespace lightwell::view {

class Audience;
class Port;

/// What a view asks of the port that serves it.
struct PortWishes {
    /// Throws `invalid_argument`.
    explicit PortWishes(const ServerOptions& options);

    int port;  ///< 0 for any.
    std::string host;
    std::string token;  ///< Empty for any.
    std::vector<std::string> proxy_names;
    bool is_shared;
};

/// How a user reaches one view.
struct Directions {
    int port = 0;
    bool is_exposed = false;
    std::string url;
    std::string instructions;
    /// Whether the user has had those of any view on the port.
    std::shared_ptr<std::atomic<bool>> are_given;
};

/// A view's tab in the page of a port. The first opens the port, and the last frees it.
///
/// A shared view joins the oldest shared port of its own process that meets all its wishes and has
/// room. So no view is ever open to more people than it asked for.
class Seat {
public:
    /// Throws as a `Listener` does.
    Seat(const PortWishes& wishes, const std::string& name, std::shared_ptr<Audience> audience);
    ~Seat();
    Seat(const Seat&) = delete;
    Seat& operator=(const Seat&) = delete;

    [[nodiscard]] Directions directions() const;

private:
    std::shared_ptr<Port> port_;
    int number_ = 0;
};

}  // namespace lightwell::view
