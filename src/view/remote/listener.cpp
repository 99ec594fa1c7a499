#include "view/remote/listener.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <memory>

#include "core/errors.hpp"

namespace lightwell::view {
namespace {

using Addresses = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

Addresses resolve(const std::string& host, int port) {
    if (port < 0 || port > 65535) {
        core::fail(ErrorKind::invalid_argument, "a port is from 0 to 65535, not {}", port);
    }
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    hints.ai_flags = AI_NUMERICSERV;
    addrinfo* found = nullptr;
    const int error = host.empty() || host.find('\0') != std::string::npos
                          ? EAI_NONAME
                          : getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found);
    if (error != 0) {
        core::fail(ErrorKind::invalid_argument, "cannot listen on {}: {}", core::quote(host),
                   gai_strerror(error));
    }
    return {found, freeaddrinfo};
}

void switch_on(const FileDescriptor& socket, int level, int option) {
    const int on = 1;
    (void)::setsockopt(socket.get(), level, option, &on, sizeof on);
}

}  // namespace

Listener::Listener(const std::string& host, int port) {
    const Addresses addresses = resolve(host, port);
    // Of a name's addresses, IPv4 is the one that a container is sure to have.
    const addrinfo* chosen = addresses.get();
    while (chosen->ai_family != AF_INET && chosen->ai_next != nullptr) {
        chosen = chosen->ai_next;
    }
    socket_ =
        FileDescriptor(::socket(chosen->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (socket_) {
        // So that a restart need not wait for the old connections to fade.
        switch_on(socket_, SOL_SOCKET, SO_REUSEADDR);
        switch_on(socket_, IPPROTO_TCP, TCP_NODELAY);
    }
    sockaddr_storage storage{};
    auto* bound = reinterpret_cast<sockaddr*>(&storage);
    socklen_t length = sizeof storage;
    if (!socket_ || ::bind(socket_.get(), chosen->ai_addr, chosen->ai_addrlen) != 0 ||
        ::listen(socket_.get(), SOMAXCONN) != 0 ||
        ::getsockname(socket_.get(), bound, &length) != 0) {
        const std::string reason = errno == EADDRINUSE
                                       ? "the port is in use; choose another, or 0 for any free one"
                                       : core::system_reason();
        core::fail(ErrorKind::unavailable, "cannot listen on port {} of {}: {}", port,
                   core::quote(host), reason);
    }
    std::array<char, NI_MAXHOST> digits{};
    std::array<char, NI_MAXSERV> service{'0'};
    (void)getnameinfo(bound, length, digits.data(), digits.size(), service.data(), service.size(),
                      NI_NUMERICHOST | NI_NUMERICSERV);
    address_ = chosen->ai_family == AF_INET6 ? fmt::format("[{}]", digits.data()) : digits.data();
    port_ = std::stoi(service.data());
}

Listener::~Listener() {
    (void)::shutdown(socket_.get(), SHUT_RDWR);
}

FileDescriptor Listener::accept() const {
    return FileDescriptor(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

bool Listener::is_loopback() const {
    return address_.starts_with("127.") || address_ == "[::1]";
}

bool Listener::is_on_every_address() const {
    return address_ == "0.0.0.0" || address_ == "[::]";
}

}  // namespace lightwell::view
