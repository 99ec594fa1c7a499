#pragma once

#include <optional>

#include <lightwell/core/array.hpp>

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

/// A frame that is wanted whole on the host. Its memory serves every later frame of that size.
class HostFrame final : public Target {
public:
    void fill(const core::Queue& queue, Size size, const Paint& paint) override;

    /// The last frame, as (height, width, 4). From a GPU it is downloaded, counted, on the stream
    /// that drew it.
    [[nodiscard]] const Array& fetch();

private:
    std::optional<Array> on_host_;
    core::Queue queue_;
    core::WorkMemory on_device_;
};

}  // namespace lightwell::view
