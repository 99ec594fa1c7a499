#pragma once

#include <chrono>
#include <optional>
#include <string>

#include <lightwell/core/array.hpp>

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

struct Status {
    double cost = 0;      ///< As a share of the job's time.
    std::string trouble;  ///< Why the picture is missing, old or small; empty if all is well.
};

/// Where a frame loop shows a figure.
class Sink {
public:
    Sink(const Figure& figure, FrameSource::Pause pause)
        : source_(figure, pause, FrameSource::Streams::own_if_safer) {}
    virtual ~Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;

    void take_updates(FrameSource::Updates which) { source_.take_updates(which); }

    /// For the frame loop, which times the frames and tries again after a failure.
    [[nodiscard]] FrameSource& source() { return source_; }

    /// Acts on input, after waiting up to `patience` for some. Returns whether it is still open.
    /// What it throws closes a viewer.
    virtual bool handle_input(std::chrono::duration<double> patience) = 0;

    /// Whether the picture has changed since the last frame, for any reason but waiting updates.
    [[nodiscard]] virtual bool is_outdated() const { return source_.is_outdated(); }

    virtual void present() = 0;

    /// Does whatever else needs the device, between frames.
    virtual void tend() {}

    /// The GPU's time that the last frame cost the job, besides that of drawing it.
    [[nodiscard]] virtual core::Seconds delivery_cost() const = 0;

    /// After `present` has run out of memory. Returns whether the next frame will need less.
    virtual bool economize() { return false; }
    /// Whether its frames are still the worse for that.
    [[nodiscard]] virtual bool is_economizing() const { return false; }

    /// Tells whoever is watching, where it can.
    virtual void report(const Status& /*status*/) {}

    /// The shortest time between frames that it can show.
    [[nodiscard]] virtual plot::Clock::duration frame_period() const = 0;

    [[nodiscard]] virtual bool is_watched() const { return true; }

    /// Whether a user waits for the next frame, which may then come out of turn.
    [[nodiscard]] virtual bool is_urgent() const { return false; }

    /// What `lightwell list` prints for it: a URL, or a word for its place.
    [[nodiscard]] virtual std::string address() const { return "window"; }

    /// The last frame on the host, from a sink that keeps it.
    [[nodiscard]] virtual std::optional<Array> read_back() const { return std::nullopt; }

protected:
    /// It outlives a sink's targets, which may still have work on its stream.
    FrameSource source_;
};

}  // namespace lightwell::view
