#include "io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "core/errors.hpp"

namespace lightwell::io {
namespace {

class FileStream final : public InputStream {
public:
    FileStream(int descriptor, std::int64_t offset, std::int64_t size)
        : descriptor_(descriptor), size_(size), position_(offset) {}

    [[nodiscard]] std::int64_t size() const override { return size_; }

    void read(std::span<std::byte> bytes) override {
        while (!bytes.empty()) {
            const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), position_);
            if (count > 0) {
                bytes = bytes.subspan(static_cast<std::size_t>(count));
                position_ += count;
            } else if (count == 0) {
                core::fail(ErrorKind::bad_file, "it was truncated while it was being read");
            } else if (errno != EINTR) {
                throw Error(ErrorKind::io, core::system_reason());
            }
        }
    }

    bool seek_past(std::int64_t bytes) override {
        position_ += bytes;
        return true;
    }

private:
    int descriptor_;
    std::int64_t size_;
    std::int64_t position_;
};

}  // namespace

InputFile::InputFile(const std::filesystem::path& path) : path_(path) {
    if (path.native().find('\0') != std::string::npos) {
        core::fail(ErrorKind::io, "that is not a file name");
    }
    descriptor_ =
        FileDescriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    struct stat status {};
    if (!descriptor_ || ::fstat(descriptor_.get(), &status) != 0) {
        throw Error(ErrorKind::io, core::system_reason());
    }
    if (S_ISDIR(status.st_mode)) {
        core::fail(ErrorKind::io, "it is a directory");
    }
    if (!S_ISREG(status.st_mode)) {
        core::fail(ErrorKind::io, "it is a pipe or a device, not a regular file");
    }
    size_ = status.st_size;
}

std::unique_ptr<InputStream> InputFile::from(std::int64_t offset) const {
    return std::make_unique<FileStream>(descriptor_.get(), offset, size_ - offset);
}

std::string InputFile::start(std::int64_t count) const {
    return from(0)->take(std::min(count, size_));
}

FileDescriptor InputFile::duplicate() const {
    FileDescriptor copy(::fcntl(descriptor_.get(), F_DUPFD_CLOEXEC, 0));
    if (!copy) {
        throw Error(ErrorKind::io, core::system_reason());
    }
    return copy;
}

}  // namespace lightwell::io
