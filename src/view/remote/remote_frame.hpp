#pragma once

#include <optional>
#include <string>

#include <lightwell/core/array.hpp>

#include "view/frame/frame_source.hpp"
#include "view/remote/nvjpeg.hpp"

namespace lightwell::view {

/// A frame on the device that drew it, and its ways to the host.
class RemoteFrame final : private Target {
public:
    explicit RemoteFrame(int quality) : quality_(quality) {}

    /// The others do not need the figure, so let go of it first.
    void draw(FrameSource::Frame& frame, Size size, const plot::FrameOptions& options);

    /// From a GPU only the result comes to the host. Without nvJPEG all pixels do, which warns
    /// once, or under LIGHTWELL_STRICT throws.
    [[nodiscard]] std::string to_jpeg();
    [[nodiscard]] Array to_host() const;

    [[nodiscard]] Size size() const { return {canvas_.width, canvas_.height}; }

private:
    void fill(const core::Queue& queue, Size size, const Paint& paint) override;
    [[nodiscard]] std::optional<std::string> try_on_gpu();

    int quality_;
    core::Queue queue_;  ///< The source's own, and after the drawing.
    core::Memory pixels_;
    plot::Canvas canvas_;
    std::optional<NvJpeg> nvjpeg_;
    bool lacks_nvjpeg_ = false;
    core::Memory host_pixels_;
};

}  // namespace lightwell::view
