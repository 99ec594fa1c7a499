#pragma once

#include <memory>
#include <string>

#include "core/queue.hpp"
#include "plot/canvas/canvas.hpp"

namespace lightwell::view {

/// Encodes frames on their GPU, with NVIDIA's library, which is found at run time.
class NvJpeg {
public:
    /// For the CUDA context of `queue`. Throws `unavailable`, with the reason.
    NvJpeg(const core::Queue& queue, int quality);
    ~NvJpeg();
    NvJpeg(const NvJpeg&) = delete;
    NvJpeg& operator=(const NvJpeg&) = delete;

    /// It waits, and counts that and the bytes of the result. Throws `unavailable` if nvJPEG fails.
    [[nodiscard]] std::string encode(const core::Queue& queue, const plot::Canvas& frame);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace lightwell::view
