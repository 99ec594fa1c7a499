#include "io/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <optional>
#include <random>
#include <tuple>

#include <lightwell/io/output.hpp>

#include "core/errors.hpp"

namespace lightwell {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const fs::path& path, const std::string& reason = core::system_reason()) {
    core::fail(ErrorKind::io, "cannot write {}: {}", core::quote(path.native()), reason);
}

struct Destination {
    fs::path target;
    std::optional<int> own_descriptor{};
    std::optional<struct stat> existing{};

    [[nodiscard]] bool in_place() const {
        return own_descriptor || (existing && !S_ISREG(existing->st_mode));
    }
};

/// One link at a time, as the last may dangle, or be the /proc/self/fd/1 behind /dev/stdout.
Destination follow_links(const fs::path& path) {
    constexpr int most_links = 40;
    fs::path target = path;
    for (int step = 0; step < most_links; ++step) {
        std::error_code error;
        const fs::path next = fs::read_symlink(target, error);
        if (error) {
            return {target};
        }
        if (fs::equivalent(target.parent_path(), "/proc/self/fd", error)) {
            return {target, std::stoi(target.filename())};
        }
        target = target.parent_path() / next;
    }
    refuse(path, core::system_reason(ELOOP));
}

Destination inspect(const fs::path& path) {
    if (path.empty() || path.native().find('\0') != std::string::npos) {
        refuse(path, "that is not a file name");
    }
    Destination destination = follow_links(path);
    if (destination.own_descriptor) {
        if ((::fcntl(*destination.own_descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
            refuse(path, "it is open for reading only");
        }
        return destination;
    }
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
        if (errno != ENOENT) {
            refuse(path);
        }
        return destination;
    }
    if (S_ISDIR(status.st_mode)) {
        refuse(path, "it is a directory");
    }
    // A rename would replace a read-only file without complaint, and root passes any access check.
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) {
        refuse(path, "it is read-only");
    }
    if (::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) != 0) {
        refuse(path);
    }
    destination.existing = status;
    return destination;
}

fs::path temporary_beside(const fs::path& target) {
    // Not derived from the target's name, which may already be as long as a name can be.
    std::random_device random;
    return target.parent_path() / fmt::format(".lightwell-{:08x}{:08x}.tmp", random(), random());
}

std::string path_of(const FileDescriptor& descriptor) {
    return fmt::format("/proc/self/fd/{}", descriptor.get());
}

}  // namespace

io::OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    const Destination destination = inspect(path_);
    if (destination.in_place()) {
        descriptor_ = FileDescriptor(destination.own_descriptor
                                         ? ::fcntl(*destination.own_descriptor, F_DUPFD_CLOEXEC, 0)
                                         : ::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
        if (!descriptor_) {
            refuse(path_);
        }
        return;
    }
    target_ = destination.target;
    create_temporary(destination.existing ? destination.existing->st_mode & S_IRWXU : DEFFILEMODE);
    if (const auto& existing = destination.existing) {
        // Only root may give a file away, and some file systems have neither owners nor modes.
        if (::fchown(descriptor_.get(), existing->st_uid, existing->st_gid) != 0) {
            std::ignore = ::fchown(descriptor_.get(), static_cast<uid_t>(-1), existing->st_gid);
        }
        (void)::fchmod(descriptor_.get(), existing->st_mode & ACCESSPERMS);
    }
}

io::OutputFile::~OutputFile() {
    if (!temporary_.empty()) {
        (void)::unlink(temporary_.c_str());
    }
}

void io::OutputFile::create_temporary(mode_t mode) {
    // With no name it goes with the process, however that ends. Not every file system has such.
    const fs::path folder = target_.has_parent_path() ? target_.parent_path() : ".";
    descriptor_ = FileDescriptor(::open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
    if (descriptor_ && ::access(path_of(descriptor_).c_str(), F_OK) == 0) {
        return;
    }
    fs::path name = temporary_beside(target_);
    descriptor_ =
        FileDescriptor(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (!descriptor_) {
        refuse(path_, errno == ENOENT
                          ? "its directory does not exist"
                          : "its directory takes no new file: " + core::system_reason());
    }
    temporary_ = std::move(name);
}

void io::OutputFile::name_temporary() {
    fs::path name = temporary_beside(target_);
    if (::linkat(AT_FDCWD, path_of(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                 AT_SYMLINK_FOLLOW) != 0) {
        refuse(path_);
    }
    temporary_ = std::move(name);
}

void io::OutputFile::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_.get(), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes = bytes.subspan(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            // An inherited descriptor may be non-blocking.
            pollfd room{descriptor_.get(), POLLOUT, 0};
            (void)::poll(&room, 1, -1);
        } else if (errno != EINTR) {
            refuse(path_);
        }
    }
}

void io::OutputFile::commit() {
    const bool replaces = !target_.empty();
    if (replaces && ::fsync(descriptor_.get()) != 0) {
        refuse(path_);
    }
    if (replaces && temporary_.empty()) {
        name_temporary();
    }
    if (::close(descriptor_.release()) != 0 ||
        (replaces && ::rename(temporary_.c_str(), target_.c_str()) != 0)) {
        refuse(path_);
    }
    temporary_.clear();
}

void check_writable(const fs::path& path) {
    // Opening a pipe would wait for its reader, and closing it would end the reader's input.
    if (!inspect(path).in_place()) {
        const io::OutputFile trial(path);
    }
}

}  // namespace lightwell
