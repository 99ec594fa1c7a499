#pragma once

#include <utility>

namespace lightwell {

/// Owns a file descriptor, and closes it.
class FileDescriptor {
public:
    FileDescriptor() = default;
    /// A negative number gives an empty owner.
    explicit FileDescriptor(int number) : number_(number) {}
    ~FileDescriptor();
    FileDescriptor(FileDescriptor&& other) noexcept : number_(other.release()) {}
    FileDescriptor& operator=(FileDescriptor&& other) noexcept {
        FileDescriptor taken(std::move(other));
        std::swap(number_, taken.number_);
        return *this;
    }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int get() const { return number_; }
    /// Leaves the closing to the caller.
    int release() { return std::exchange(number_, -1); }

private:
    int number_ = -1;
};

}  // namespace lightwell
