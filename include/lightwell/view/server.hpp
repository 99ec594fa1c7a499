#pragma once

#include <memory>
#include <string>
#include <vector>

#include <lightwell/view/viewer.hpp>

namespace lightwell {

namespace view {
struct ServerFacts;
}

struct ServerOptions {
    int port = 0;  ///< 0 takes any free one.
    /// The address or name to listen on. Any but loopback draws a warning: nothing is encrypted.
    std::string host = "127.0.0.1";
    /// The secret in the URL: 16 to 128 letters, digits, '-' or '_'. It defaults to the variable
    /// LIGHTWELL_TOKEN, else to a random one. With a fixed port and token, an open page finds a
    /// restarted program.
    std::string token{};
    /// Of the JPEG frames, from 1 to 100. Below 90, colour has half the resolution of brightness.
    int quality = 85;
    bool quiet = false;  ///< Does not print `instructions()` on standard output.
    double budget = ViewerOptions().budget;  ///< As in `ViewerOptions`.
    double fps = ViewerOptions().fps;        ///< As in `ViewerOptions`.
    /// The names under which browsers reach a proxy in front of the server, as "hub.example.org".
    /// An item may hold several, between commas, and so may LIGHTWELL_ALLOWED_HOSTS, which adds to
    /// them. The token is needed as ever.
    std::vector<std::string> allowed_hosts{};
    std::string name{};  ///< As in `ViewerOptions`. It is also on the view's tab.
    /// Makes the view a tab in the page of the process's other servers that say so. It joins one
    /// that has the same `host` and `allowed_hosts`, any `port` and `token` that it asks for, and
    /// fewer than 64 tabs. Else it opens a port that later ones can join.
    bool shares_port = false;
};

/// A `Viewer` whose window is a web page. It needs no display and no OpenGL.
/// With nobody watching it draws nothing, and is `due()` only once a second.
class Server : public Viewer {
public:
    /// Returns once it listens. Throws `unavailable` if the port is in use, and `too_large` if it
    /// is a shared one with no room for another tab.
    explicit Server(const Figure& figure, const ServerOptions& options = {});

    /// The page's address, with the token. It opens this view's tab.
    [[nodiscard]] const std::string& url() const;
    [[nodiscard]] int port() const;
    /// Lines for the user: the URL, and the `ssh` command that reaches it from another machine.
    [[nodiscard]] const std::string& instructions() const;
    /// `instructions()` for the first to ask among the servers that share a port, and then only the
    /// line with the URL. A server that is not `quiet` prints this.
    [[nodiscard]] std::string take_instructions();

    /// How many pages show this view.
    [[nodiscard]] int clients() const;

private:
    Server(const Figure& figure, const ServerOptions& options,
           std::shared_ptr<view::ServerFacts> facts);
    [[nodiscard]] const view::ServerFacts& facts() const;

    std::shared_ptr<const view::ServerFacts> facts_;
};

}  // namespace lightwell
