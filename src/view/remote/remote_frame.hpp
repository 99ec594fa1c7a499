#pragma once

#include <optional>
#include <string>

#include <lightwell/core/array.hpp>

#include "view/frame/frame_queue.hpp"
#include "view/remote/nvjpeg.hpp"

namespace lightwell::view {

/// A frame on the device that drew it, and its ways to the host.
class RemoteFrame {
public:
    explicit RemoteFrame(int quality) : quality_(quality) {}

    /// The scene must be locked; for the others it need not be.
    void draw(plot::Scene& scene, Size size, const plot::FrameOptions& options);

    /// From a GPU only the result comes to the host. Without nvJPEG all pixels do, which warns
    /// once, or under LIGHTWELL_STRICT throws.
    [[nodiscard]] std::string to_jpeg();
    [[nodiscard]] Array to_host() const;

    [[nodiscard]] Size size() const { return {canvas_.width, canvas_.height}; }

private:
    [[nodiscard]] std::optional<std::string> try_on_gpu();

    int quality_;
    FrameQueue queues_;
    core::Queue queue_;  ///< Ours, and after the drawing.
    core::Memory pixels_;
    plot::Canvas canvas_;
    std::optional<NvJpeg> nvjpeg_;
    bool lacks_nvjpeg_ = false;
    core::Memory host_pixels_;
};

}  // namespace lightwell::view
