#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>

#include <lightwell/view/figure.hpp>

namespace lightwell {

namespace view {
class RecorderState;
}

/// Makes a video of a figure, with one frame for each `add_frame`. Any thread may use it.
/// A video is finished by a process of its own, and so plays even if this program is killed.
class Recorder {
public:
    /// A name that ends in .mp4, .webm or .gif needs the `ffmpeg` program. One that ends in .png
    /// gives numbered pictures: run.png stands for run-000000.png and so on, unless it places the
    /// number itself, as in run%04d.png. `fps` is the rate of playing, at most 240, or 50 for a
    /// GIF. Throws `invalid_argument`, `unavailable` or `io`. Nothing is written before the first
    /// frame. It warns if ffmpeg cannot make H.264 for an .mp4.
    Recorder(const Figure& figure, const std::filesystem::path& path, double fps = 30);
    /// Closes it, and turns a failure into a warning.
    ~Recorder();
    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;

    /// Adds the figure as it is now, at the size of the first frame. It waits, counted, for the GPU
    /// and then for the encoder, and never drops a frame. Throws `io`, which closes the recording.
    void add_frame();

    /// Waits until the file is complete. Throws `io`. Closing again does nothing.
    void close();

    /// False in a forked child, which leaves the recording to its parent.
    [[nodiscard]] bool is_open() const;
    [[nodiscard]] std::uint64_t frames() const;

private:
    [[nodiscard]] view::RecorderState& state() const;

    std::unique_ptr<view::RecorderState> state_;
};

}  // namespace lightwell
