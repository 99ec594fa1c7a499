#include "view/remote/port.hpp"

#include <pthread.h>

#include <cstdlib>
#include <mutex>
#include <utility>

#include "core/errors.hpp"
#include "view/listing/folder.hpp"
#include "view/remote/hosts.hpp"
#include "view/remote/listener.hpp"
#include "view/remote/protocol.hpp"
#include "view/remote/site.hpp"
#include "view/remote/tabs.hpp"
#include "view/remote/web_server.hpp"

namespace lightwell::view {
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

struct OpenPorts {
    /// Held while a port opens or closes, so that a view never finds one half gone.
    std::mutex mutex;
    std::vector<std::weak_ptr<Port>> shared;
};

OpenPorts*& open_ports() {
    static auto* instance = new OpenPorts;
    return instance;
}

/// A forked child has none of the threads that serve its parent's ports, or that hold the lock.
[[maybe_unused]] const int forgets_ports =
    pthread_atfork(nullptr, nullptr, [] { open_ports() = new OpenPorts; });

}  // namespace

/// A socket that listens, its page, and the thread that serves them.
class Port {
public:
    explicit Port(const PortWishes& wishes)
        : host_(wishes.host),
          proxy_names_(wishes.proxy_names),
          token_(wishes.token.empty() ? random_word() : wishes.token),
          listener_(host_, wishes.port),
          site_(token_, Hosts(names_of(listener_, host_), proxy_names_)),
          web_(listener_, site_, tabs_) {}

    [[nodiscard]] bool suits(const PortWishes& wishes) const {
        return (wishes.port == 0 || wishes.port == listener_.port()) && wishes.host == host_ &&
               (wishes.token.empty() || wishes.token == token_) &&
               wishes.proxy_names == proxy_names_;
    }
    [[nodiscard]] bool is_full() const { return tabs_.size() >= protocol::most_tabs; }

    int add(const std::string& name, std::shared_ptr<Audience> audience) {
        const int number = tabs_.add(name, std::move(audience));
        web_.follow_tabs();
        return number;
    }

    void remove(int number) noexcept {
        tabs_.remove(number);
        web_.follow_tabs();
    }

    [[nodiscard]] Directions directions(int number) const {
        const int port = listener_.port();
        // An address that names no view means number 1.
        const std::string query = number == 1 ? fmt::format("?token={}", token_)
                                              : fmt::format("?view={}&token={}", number, token_);
        const auto url_at = [&](const std::string& host) {
            return fmt::format("http://{}:{}/{}", host, port, query);
        };
        std::string url =
            url_at(listener_.is_on_every_address() ? machine_name() : listener_.address());
        std::string lines = fmt::format("Open {}\n", url);
        lines += listener_.address() == "127.0.0.1"
                     ? fmt::format("From another machine, first run: {}\n", ssh_command(listener_))
                     : fmt::format("Or run: {}\nand open {}\n", ssh_command(listener_),
                                   url_at("127.0.0.1"));
        if (const char* prefix = std::getenv("JUPYTERHUB_SERVICE_PREFIX");
            prefix != nullptr && !proxy_names_.empty()) {
            lines += fmt::format("Through JupyterHub, open https://{}{}proxy/{}/{}\n",
                                 proxy_names_.front(), prefix, port, query);
        }
        return {port, !listener_.is_loopback(), std::move(url), std::move(lines), is_told_};
    }

private:
    std::string host_;
    std::vector<std::string> proxy_names_;
    std::string token_;
    std::shared_ptr<std::atomic<bool>> is_told_ = std::make_shared<std::atomic<bool>>(false);
    Tabs tabs_;
    Listener listener_;
    Site site_;
    WebServer web_;
};

PortWishes::PortWishes(const ServerOptions& options)
    : port(options.port),
      host(options.host),
      token(choose_token(options.token)),
      proxy_names(choose_proxy_names(options.allowed_hosts)),
      is_shared(options.shares_port) {}

Seat::Seat(const PortWishes& wishes, const std::string& name, std::shared_ptr<Audience> audience) {
    OpenPorts& ports = *open_ports();
    const std::scoped_lock lock(ports.mutex);
    std::erase_if(ports.shared, [](const auto& each) { return each.expired(); });
    std::shared_ptr<Port> port;
    for (const auto& each : ports.shared) {
        const std::shared_ptr<Port> open = each.lock();
        if (port || !wishes.is_shared || !open->suits(wishes)) {
            continue;
        }
        if (!open->is_full()) {
            port = open;
        } else if (wishes.port != 0) {
            core::fail(ErrorKind::too_large,
                       "the page on port {} has its limit of {} tabs; close a view, or choose "
                       "another port",
                       wishes.port, protocol::most_tabs);
        }
    }
    if (!port) {
        port = std::make_shared<Port>(wishes);
        if (wishes.is_shared) {
            ports.shared.push_back(port);
        }
    }
    number_ = port->add(name, std::move(audience));
    port_ = std::move(port);
}

Seat::~Seat() {
    const std::scoped_lock lock(open_ports()->mutex);
    port_->remove(number_);
    port_.reset();
}

Directions Seat::directions() const {
    return port_->directions(number_);
}

}  // namespace lightwell::view
