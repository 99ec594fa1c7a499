#include "share/process/socket.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "share/memory/system.hpp"
#include "share/process/protocol.hpp"

namespace lightwell::share {
namespace {

struct Control {
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int) * protocol::most_slots)> bytes{};
};

class Address {
public:
    explicit Address(const std::filesystem::path& path) {
        const std::string& text = path.native();
        if (text.empty() || text.size() >= sizeof address_.sun_path ||
            text.find('\0') != std::string::npos) {
            core::fail(ErrorKind::invalid_argument, "a socket's path has 1 to {} bytes, unlike {}",
                       sizeof address_.sun_path - 1, core::quote(text));
        }
        address_.sun_family = AF_UNIX;
        std::ranges::copy(text, address_.sun_path);
    }

    /// Calls `bind` or `connect`, and returns the error number, or 0.
    int apply(int (*call)(int, const sockaddr*, socklen_t), const FileDescriptor& socket) const {
        return call(socket.get(), reinterpret_cast<const sockaddr*>(&address_), sizeof address_) ==
                       0
                   ? 0
                   : errno;
    }

private:
    sockaddr_un address_{};
};

FileDescriptor new_socket() {
    FileDescriptor result(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!result) {
        fail_system("make a socket");
    }
    return result;
}

bool is_same_user(const FileDescriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
}

void remove_if_abandoned(const std::filesystem::path& path) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) {
        return;
    }
    const char* obstacle = !S_ISSOCK(status.st_mode)    ? "a file that is no socket has that name"
                           : status.st_uid != geteuid() ? "it is another user's socket"
                           : Address(path).apply(connect, new_socket()) != ECONNREFUSED
                               ? "another process listens there"
                               : nullptr;
    if (obstacle != nullptr) {
        core::fail(ErrorKind::io, "cannot listen on {}: {}", core::quote(path.native()), obstacle);
    }
    unlink(path.c_str());
}

}  // namespace

Clock::time_point deadline_after(std::chrono::duration<double> timeout) {
    constexpr double century = 3.2e9;
    const double seconds = timeout.count() > 0 ? std::min(timeout.count(), century) : 0;
    return Clock::now() +
           std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

void poll_until(std::span<pollfd> wanted, Clock::time_point deadline) {
    constexpr std::int64_t second = 1'000'000'000;
    const std::int64_t left =
        std::max<std::int64_t>(std::chrono::nanoseconds(deadline - Clock::now()).count(), 0);
    const timespec timeout{left / second, left % second};
    if (ppoll(wanted.data(), wanted.size(), &timeout, nullptr) < 0 && errno != EINTR) {
        fail_system("wait for a socket");
    }
}

Connection Connection::to(const std::filesystem::path& path) {
    FileDescriptor socket = new_socket();
    const int error = Address(path).apply(connect, socket);
    if (error == ENOENT || error == ECONNREFUSED || error == EAGAIN) {
        return {};
    }
    if (error != 0) {
        fail_system("connect to " + core::quote(path.native()), error);
    }
    if (!is_same_user(socket)) {
        core::fail(ErrorKind::io, "cannot connect to {}: another user listens there",
                   core::quote(path.native()));
    }
    return Connection(std::move(socket));
}

bool Connection::send_bytes(std::span<const std::byte> bytes,
                            std::span<const FileDescriptor> descriptors) const {
    iovec data{const_cast<std::byte*>(bytes.data()), bytes.size()};
    msghdr message{};
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    Control control;
    if (!descriptors.empty()) {
        message.msg_control = control.bytes.data();
        message.msg_controllen = CMSG_SPACE(sizeof(int) * descriptors.size());
        cmsghdr* header = CMSG_FIRSTHDR(&message);
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        header->cmsg_len = CMSG_LEN(sizeof(int) * descriptors.size());
        for (std::size_t index = 0; index < descriptors.size(); ++index) {
            const int number = descriptors[index].get();
            std::memcpy(CMSG_DATA(header) + index * sizeof number, &number, sizeof number);
        }
    }
    return sendmsg(socket_.get(), &message, MSG_NOSIGNAL) == std::ssize(bytes);
}

Connection::Receipt Connection::receive_bytes(std::span<std::byte> bytes,
                                              std::vector<FileDescriptor>* descriptors) const {
    iovec data{bytes.data(), bytes.size()};
    Control control;
    msghdr message{};
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.bytes.data();
    message.msg_controllen = control.bytes.size();
    ssize_t count = recvmsg(socket_.get(), &message, MSG_CMSG_CLOEXEC);
    // A peer that left packets unread is reported first, but what it sent can still be read.
    if (count < 0 && errno == ECONNRESET) {
        count = recvmsg(socket_.get(), &message, MSG_CMSG_CLOEXEC);
    }
    if (count < 0) {
        return errno == EAGAIN || errno == EINTR ? Receipt::nothing : Receipt::closed;
    }
    for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr;
         header = CMSG_NXTHDR(&message, header)) {
        const bool has_descriptors =
            header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS;
        for (std::size_t end = sizeof(int); has_descriptors && CMSG_LEN(end) <= header->cmsg_len;
             end += sizeof(int)) {
            int number = -1;
            std::memcpy(&number, CMSG_DATA(header) + end - sizeof number, sizeof number);
            FileDescriptor received(number);
            if (descriptors != nullptr) {
                descriptors->push_back(std::move(received));
            }
        }
    }
    // The kernel drops, in silence, the descriptors for which this process has no number left.
    if (descriptors != nullptr && (message.msg_flags & MSG_CTRUNC) != 0 &&
        std::ssize(*descriptors) < protocol::most_slots) {
        descriptors->clear();
        fail_system("receive the other process's descriptors", EMFILE);
    }
    if (count == 0) {
        return Receipt::closed;
    }
    return count == std::ssize(bytes) && (message.msg_flags & MSG_TRUNC) == 0 ? Receipt::packet
                                                                              : Receipt::malformed;
}

Listener::Listener(const std::filesystem::path& path) : socket_(new_socket()) {
    const Address address(path);
    path_ = std::filesystem::absolute(path);
    const std::string action = "listen on " + core::quote(path.native());
    remove_if_abandoned(path);
    if (const int error = address.apply(bind, socket_); error != 0) {
        fail_system(action, error);
    }
    // Nobody can connect before `listen`, so the mode is right in time whatever the umask is.
    struct stat status {};
    if (chmod(path.c_str(), S_IRUSR | S_IWUSR) != 0 || lstat(path.c_str(), &status) != 0 ||
        listen(socket_.get(), 8) != 0) {
        const int error = errno;
        unlink(path.c_str());
        fail_system(action, error);
    }
    inode_ = status.st_ino;
}

Listener::~Listener() {
    struct stat status {};
    if (lstat(path_.c_str(), &status) == 0 && status.st_ino == inode_) {
        unlink(path_.c_str());
    }
}

Connection Listener::accept() const {
    FileDescriptor peer(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    return peer && is_same_user(peer) ? Connection(std::move(peer)) : Connection();
}

}  // namespace lightwell::share
