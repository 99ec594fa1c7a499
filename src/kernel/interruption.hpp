#pragma once

#include <exception>

namespace lightwell::kernel {

/// Thrown by a CPU job that was cut short. What it was writing is incomplete.
struct Interrupted : std::exception {
    [[nodiscard]] const char* what() const noexcept override { return "the work was interrupted"; }
};

class Interrupter {
public:
    Interrupter() = default;
    virtual ~Interrupter() = default;
    Interrupter(const Interrupter&) = delete;
    Interrupter& operator=(const Interrupter&) = delete;

    /// Asked about once a millisecond, on each of a job's threads.
    [[nodiscard]] virtual bool wants_stop() const = 0;
};

/// While it lives, the calling thread's CPU jobs end when `interrupter` says so; with null, never.
class Interruptible {
public:
    explicit Interruptible(const Interrupter* interrupter);
    ~Interruptible();
    Interruptible(const Interruptible&) = delete;
    Interruptible& operator=(const Interruptible&) = delete;

private:
    const Interrupter* outer_;
};

}  // namespace lightwell::kernel
