#pragma once

#include <unistd.h>

#include <utility>

namespace lightwell::share {

/// Owns a file descriptor until an import succeeds, which takes it over.
class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&&) = delete;

    [[nodiscard]] int get() const { return number_; }
    void taken_over() { number_ = -1; }

private:
    int number_;
};

}  // namespace lightwell::share
