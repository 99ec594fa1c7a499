#pragma once

#include <memory>
#include <string>

#include "core/stopwatch.hpp"
#include "plot/canvas/canvas.hpp"

namespace lightwell::view {

/// Encodes frames on their GPU, with NVIDIA's library, which is found at run time.
class NvJpeg {
public:
    /// It works on `queue`, which must outlive it. Throws `unavailable`, with the reason, if there
    /// is no such library or it does not serve that GPU; and as `encode` does.
    explicit NvJpeg(const core::Queue& queue);
    ~NvJpeg();
    NvJpeg(const NvJpeg&) = delete;
    NvJpeg& operator=(const NvJpeg&) = delete;

    /// It waits, and counts that and the bytes of the result. Throws `cuda` or `out_of_memory` if
    /// nvJPEG fails; the encoder must then be destroyed.
    [[nodiscard]] std::string encode(const plot::Canvas& frame, int quality);

    /// The GPU's time that the last `encode` took from the job.
    [[nodiscard]] core::Seconds cost() const;

private:
    struct State;

    /// CUDA loads a kernel when it is first used, which can hold up the job until the GPU is idle.
    /// This has that happen once, with a context's first frame, and not whenever a page grows.
    static void load_kernels(const core::Queue& queue, int quality);

    std::unique_ptr<State> state_;
};

}  // namespace lightwell::view
