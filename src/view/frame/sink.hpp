#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include <lightwell/core/array.hpp>

#include "plot/data/source.hpp"

namespace lightwell::view {

/// Where a frame loop shows a figure.
class Sink {
public:
    Sink() = default;
    virtual ~Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;

    /// Acts on input, after waiting up to `patience` for some. Returns whether it is still open.
    virtual bool handle_input(std::chrono::duration<double> patience) = 0;

    /// Whether the picture has changed since the last frame, for any reason but waiting updates.
    [[nodiscard]] virtual bool is_outdated() const = 0;

    virtual void present(plot::Freshness freshness) = 0;

    [[nodiscard]] virtual plot::Clock::duration frame_period() const = 0;

    [[nodiscard]] virtual bool is_watched() const { return true; }

    /// Whether a user waits for the next frame, which may then come out of turn.
    [[nodiscard]] virtual bool is_urgent() const { return false; }

    /// The last frame on the host, from a sink that keeps it.
    [[nodiscard]] virtual std::optional<Array> read_back() const { return std::nullopt; }
};

}  // namespace lightwell::view
