#pragma once

#include <poll.h>
#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <span>
#include <vector>

#include <lightwell/share/descriptor.hpp>

/// Unix sockets that carry packets and descriptors between processes of one user. Nothing blocks,
/// and a dead peer raises no signal.
namespace lightwell::share {

using Clock = std::chrono::steady_clock;

/// Any timeout is safe, however long. NaN counts as none.
[[nodiscard]] Clock::time_point deadline_after(std::chrono::duration<double> timeout);

/// Returns when one is ready, at the deadline, or on a signal.
void poll_until(std::span<pollfd> wanted, Clock::time_point deadline);

class Connection {
public:
    enum class Receipt : std::uint8_t { packet, nothing, closed, malformed };

    Connection() = default;
    explicit Connection(FileDescriptor socket) : socket_(std::move(socket)) {}

    /// Empty if nothing listens there. Throws `io`, also for another user's socket.
    [[nodiscard]] static Connection to(const std::filesystem::path& path);

    explicit operator bool() const { return static_cast<bool>(socket_); }
    [[nodiscard]] pollfd readable() const { return {socket_.get(), POLLIN, 0}; }

    /// False if the peer is gone, or has stopped reading for longer than the protocol allows.
    template <class Packet>
    bool send(const Packet& packet, std::span<const FileDescriptor> descriptors = {}) const {
        return send_bytes(std::as_bytes(std::span(&packet, 1)), descriptors);
    }

    /// A packet of another size is `malformed`. Descriptors that are not asked for are closed.
    template <class Packet>
    [[nodiscard]] Receipt receive(Packet& packet,
                                  std::vector<FileDescriptor>* descriptors = nullptr) const {
        return receive_bytes(std::as_writable_bytes(std::span(&packet, 1)), descriptors);
    }

private:
    [[nodiscard]] bool send_bytes(std::span<const std::byte> bytes,
                                  std::span<const FileDescriptor> descriptors) const;
    [[nodiscard]] Receipt receive_bytes(std::span<std::byte> bytes,
                                        std::vector<FileDescriptor>* descriptors) const;

    FileDescriptor socket_;
};

/// Owns a socket's file, which has mode 0600.
class Listener {
public:
    /// Replaces a socket that nothing listens on. Throws `io`.
    explicit Listener(const std::filesystem::path& path);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    [[nodiscard]] pollfd readable() const { return {socket_.get(), POLLIN, 0}; }
    /// Empty if nobody waits, or it is another user.
    [[nodiscard]] Connection accept() const;

private:
    std::filesystem::path path_;
    FileDescriptor socket_;
    ino_t inode_ = 0;
};

}  // namespace lightwell::share
