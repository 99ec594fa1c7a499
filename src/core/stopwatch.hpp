#pragma once

#include <chrono>
#include <optional>

#include "core/event.hpp"

namespace lightwell::core {

using Seconds = std::chrono::duration<double>;

/// Times a stretch of a CUDA stream's work, without waiting for it. It is only an instrument, so a
/// failure loses the reading and nothing else. On any other queue it reads zero.
class Stopwatch {
public:
    /// Forgets any earlier reading.
    void start(const Queue& queue) noexcept;
    /// A later call moves the end. It does nothing in another context than that of the start.
    void stop(const Queue& queue) noexcept;

    [[nodiscard]] bool has_started() const { return context_.handle != nullptr; }

    /// Whether the device is still busy with work from before the start.
    [[nodiscard]] bool is_start_ahead() const noexcept;

    /// Empty while the device has not reached the end.
    [[nodiscard]] std::optional<Seconds> read() const noexcept;

private:
    CudaContext context_;
    Event start_{Event::Timing::on};
    Event stop_{Event::Timing::on};
    bool has_stopped_ = false;
};

}  // namespace lightwell::core
