#include "io/child_process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>

#include "core/errors.hpp"

namespace lightwell::io {
namespace {

/// Returns an error number.
int spawn(pid_t& process, std::vector<std::string>& arguments, int input, int output) {
    std::vector<char*> pointers(arguments.size() + 1);
    std::transform(arguments.begin(), arguments.end(), pointers.begin(),
                   [](std::string& argument) { return argument.data(); });

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
#endif
    // Held back, a file size limit is an error that the program can name.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);

    const int error =
        posix_spawn(&process, pointers[0], &files, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& name) {
    const char* variable = std::getenv("PATH");
    for (std::string_view rest = variable != nullptr ? variable : "/usr/bin:/bin"; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
        const auto candidate = std::filesystem::path(folder) / name;
        std::error_code ignored;
        if (is_regular_file(candidate, ignored) && ::access(candidate.c_str(), X_OK) == 0) {
            return absolute(candidate);
        }
    }
    return std::nullopt;
}

ChildProcess::ChildProcess(std::vector<std::string> arguments)
    : output_(::memfd_create("lightwell-child", MFD_CLOEXEC)) {
    // Unlike a pipe, a socket raises no SIGPIPE, and can be ended while a forked child holds a
    // copy.
    std::array ends{-1, -1};
    const bool has_ends =
        output_ && ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
    input_ = FileDescriptor(ends[0]);
    const FileDescriptor far_end(ends[1]);
    if (const int error =
            has_ends ? spawn(process_, arguments, far_end.get(), output_.get()) : errno) {
        core::fail(ErrorKind::unavailable, "cannot run {}: {}", core::quote(arguments.front()),
                   core::system_reason(error));
    }
}

ChildProcess::~ChildProcess() {
    (void)end_and_wait();
}

bool ChildProcess::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(sent));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

int ChildProcess::end_and_wait() noexcept {
    int status = 0;
    if (const pid_t process = std::exchange(process_, 0)) {
        (void)::shutdown(input_.get(), SHUT_WR);
        // Where SIGCHLD is ignored this still waits, and then has no status to give.
        while (::waitpid(process, &status, 0) < 0 && errno == EINTR) {
        }
    }
    return status;
}

std::string ChildProcess::printed() const {
    std::string text(4096, 0);
    text.resize(std::max<ssize_t>(::pread(output_.get(), text.data(), text.size(), 0), 0));
    return text;
}

std::string ChildProcess::finish() {
    const int status = end_and_wait();
    if (status == 0) {
        return {};
    }
    return WIFSIGNALED(status) ? fmt::format("it was ended by signal {}", WTERMSIG(status))
                               : fmt::format("it ended with status {}", WEXITSTATUS(status));
}

}  // namespace lightwell::io
