#pragma once

#include <optional>
#include <string>

#include <lightwell/core/array.hpp>

#include "view/frame/frame_source.hpp"
#include "view/remote/link_fit.hpp"
#include "view/remote/nvjpeg.hpp"

namespace lightwell::view {

/// A frame on the device that drew it, and its ways to the host.
class RemoteFrame final : private Target {
public:
    /// The figure gets `panels`, at the top of a frame of `size`. The other calls do not need the
    /// figure, so let go of it first.
    void draw(FrameSource::Frame& frame, Size size, Size panels, const plot::FrameOptions& options);

    /// From a GPU only the result comes to the host. Without nvJPEG all pixels do, which warns
    /// once, or under LIGHTWELL_STRICT throws; and for a while after nvJPEG has failed.
    [[nodiscard]] std::string to_jpeg(const Encoding& encoding);
    [[nodiscard]] Array to_host() const;

    /// The GPU's time that the last `to_jpeg` took from the job.
    [[nodiscard]] core::Seconds encoding_cost() const { return encoding_cost_; }

private:
    void fill(const core::Queue& queue, Size size, const Paint& paint) override;
    [[nodiscard]] plot::Canvas shrunk(int factor);
    [[nodiscard]] std::optional<std::string> try_on_gpu(const plot::Canvas& frame, int quality);

    core::Queue queue_;  ///< The source's own, and after the drawing.
    core::LastUse last_use_;
    core::WorkMemory pixels_;
    plot::Canvas canvas_;
    core::WorkMemory small_pixels_;
    core::WorkMemory host_pixels_;
    std::optional<NvJpeg> nvjpeg_;
    plot::Clock::time_point no_nvjpeg_until_{};
    bool has_told_of_failure_ = false;
    core::Seconds encoding_cost_{};
};

}  // namespace lightwell::view
