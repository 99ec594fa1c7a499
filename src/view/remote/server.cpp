#include <lightwell/view/server.hpp>

#include <cstdio>
#include <cstdlib>

#include "core/errors.hpp"
#include "view/live/frame_loop.hpp"
#include "view/remote/hosts.hpp"
#include "view/remote/listener.hpp"
#include "view/remote/remote_sink.hpp"
#include "view/remote/site.hpp"
#include "view/remote/web_server.hpp"

namespace lightwell {
namespace view {

struct ServerFacts {
    std::shared_ptr<Audience> audience = std::make_shared<Audience>();
    int port = 0;
    bool is_exposed = false;
    std::string url;
    std::string instructions;
};

namespace {

std::vector<std::string> names_of(const Listener& listener, const std::string& host) {
    if (listener.is_loopback()) {
        return {};
    }
    const std::string machine = machine_name();
    return {host, machine, machine.substr(0, machine.find('.'))};
}

std::string ssh_command(const Listener& listener) {
    const char* user = std::getenv("USER");
    return fmt::format("ssh -N -L {0}:{1}:{0} {2}{3}", listener.port(),
                       listener.is_on_every_address() ? "127.0.0.1" : listener.address(),
                       user != nullptr && *user != 0 ? std::string(user) + "@" : "",
                       machine_name());
}

/// Lives on the viewer's thread, so the port closes whenever that ends, and a forked child, which
/// has no such thread, never touches it.
class ServedSink final : public RemoteSink {
public:
    ServedSink(const Figure& figure, const ServerOptions& options, const std::string& token,
               const std::vector<std::string>& proxy_names, ServerFacts& facts)
        : RemoteSink(figure, facts.audience, options.quality),
          listener_(options.host, options.port),
          site_(token, Hosts(names_of(listener_, options.host), proxy_names)),
          web_(listener_, site_, *facts.audience) {
        const auto url_at = [&](const std::string& host) {
            return fmt::format("http://{}:{}/?token={}", host, listener_.port(), token);
        };
        facts.port = listener_.port();
        facts.is_exposed = !listener_.is_loopback();
        facts.url = url_at(listener_.is_on_every_address() ? machine_name() : listener_.address());
        facts.instructions = fmt::format("Open {}\n", facts.url);
        facts.instructions +=
            listener_.address() == "127.0.0.1"
                ? fmt::format("From another machine, first run: {}\n", ssh_command(listener_))
                : fmt::format("Or run: {}\nand open {}\n", ssh_command(listener_),
                              url_at("127.0.0.1"));
        if (const char* prefix = std::getenv("JUPYTERHUB_SERVICE_PREFIX");
            prefix != nullptr && !proxy_names.empty()) {
            facts.instructions +=
                fmt::format("Through JupyterHub, open https://{}{}proxy/{}/?token={}\n",
                            proxy_names.front(), prefix, listener_.port(), token);
        }
    }

private:
    Listener listener_;
    Site site_;
    WebServer web_;
};

std::shared_ptr<FrameLoop> start_serving(const Figure& figure, const ServerOptions& options,
                                         ServerFacts& facts) {
    if (options.quality < 1 || options.quality > 100) {
        core::fail(ErrorKind::invalid_argument, "a JPEG's quality is from 1 to 100, not {}",
                   options.quality);
    }
    const std::string token = choose_token(options.token);
    const std::vector<std::string> proxy_names = choose_proxy_names(options.allowed_hosts);
    return FrameLoop::start(figure, {.budget = options.budget, .fps = options.fps}, [&] {
        return std::make_unique<ServedSink>(figure, options, token, proxy_names, facts);
    });
}

}  // namespace
}  // namespace view

Server::Server(const Figure& figure, const ServerOptions& options)
    : Server(figure, options, std::make_shared<view::ServerFacts>()) {}

Server::Server(const Figure& figure, const ServerOptions& options,
               std::shared_ptr<view::ServerFacts> facts)
    : Viewer(view::start_serving(figure, options, *facts)), facts_(std::move(facts)) {
    if (facts_->is_exposed) {
        core::warn(fmt::format(
            "listening on {}, where other machines can connect; the pictures and the token are not "
            "encrypted, so prefer loopback and `ssh -L`",
            core::quote(options.host)));
    }
    if (!options.quiet) {
        (void)std::fputs(facts_->instructions.c_str(), stdout);
        (void)std::fflush(stdout);
    }
}

const view::ServerFacts& Server::facts() const {
    if (!facts_) {
        core::fail(ErrorKind::misuse, "this server was moved from");
    }
    return *facts_;
}

const std::string& Server::url() const {
    return facts().url;
}

int Server::port() const {
    return facts().port;
}

const std::string& Server::instructions() const {
    return facts().instructions;
}

int Server::clients() const {
    return is_open() ? facts().audience->size() : 0;
}

Server Figure::serve(int port) const {
    return serve({.port = port});
}

Server Figure::serve(const ServerOptions& options) const {
    return Server(*this, options);
}

}  // namespace lightwell
