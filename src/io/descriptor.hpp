#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

namespace lightwell::io {

/// Owns a file descriptor.
class Descriptor {
public:
    Descriptor() = default;
    /// A negative `number`, as from a failed `open`, gives an empty owner.
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor() {
        if (*this) {
            (void)::close(number_);
        }
    }
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int get() const { return number_; }
    int release() { return std::exchange(number_, -1); }

private:
    int number_ = -1;
};

/// The system's words for an error number.
[[nodiscard]] inline std::string system_reason(int number = errno) {
    return std::generic_category().message(number);
}

}  // namespace lightwell::io
