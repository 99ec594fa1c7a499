#pragma once

#include <filesystem>
#include <memory>

#include <lightwell/core/array_view.hpp>

namespace lightwell::io {

/// Where frames go, one after another. Every failure throws `io`.
class VideoWriter {
public:
    /// Chooses by the name's ending, as `Recorder` describes, and checks all that it can now.
    [[nodiscard]] static std::unique_ptr<VideoWriter> open(const std::filesystem::path& path,
                                                           double fps);

    VideoWriter() = default;
    virtual ~VideoWriter() = default;
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;

    [[nodiscard]] virtual bool keeps_transparency() const = 0;

    /// `rgba` is contiguous uint8 on the host, and of the same shape (H, W, 4) each time.
    virtual void write(const ArrayView& rgba) = 0;
    virtual void finish() = 0;
};

}  // namespace lightwell::io
