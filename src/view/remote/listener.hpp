#pragma once

#include <string>

#include <lightwell/core/file_descriptor.hpp>

namespace lightwell::view {

/// A TCP socket that listens, and never blocks. No program that we start inherits it or those that
/// it accepts, and it frees its port even while a forked child holds a copy.
class Listener {
public:
    /// Throws `invalid_argument` or `unavailable`.
    Listener(const std::string& host, int port);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// Empty, with `errno` set, if nobody waits or the process is out of descriptors.
    [[nodiscard]] FileDescriptor accept() const;

    [[nodiscard]] int descriptor() const { return socket_.get(); }
    [[nodiscard]] int port() const { return port_; }
    /// In digits, and in brackets if it is IPv6.
    [[nodiscard]] const std::string& address() const { return address_; }
    [[nodiscard]] bool is_ipv6() const { return address_.starts_with('['); }
    [[nodiscard]] bool is_loopback() const;
    [[nodiscard]] bool is_on_every_address() const;

private:
    FileDescriptor socket_;
    std::string address_;
    int port_ = 0;
};

}  // namespace lightwell::view
