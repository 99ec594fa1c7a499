#pragma once

#include <cstdint>

#include <lightwell/share.hpp>

#include "kernel/portable.hpp"

namespace lightwell::test {

/// Checks OpenGL's number in one row, and after a while writes its own into another.
struct CheckAndStamp {
    const std::uint32_t* checked;  ///< Null to check nothing.
    std::uint32_t* stamped;
    std::uint32_t* saw_wrong;
    std::uint32_t number;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t /*y*/) const {
#ifdef __CUDA_ARCH__
        // Some lanes are slow, so that a frame taken too early is torn.
        for (const long long start = clock64(); clock64() - start < x % 64 * 300;) {
        }
#endif
        if (checked != nullptr && checked[x] != number) {
            *saw_wrong = 1;
        }
        stamped[x] = number;
    }
};

// Kernels as a user writes them, launched through the CUDA runtime.

/// Fills the mapping with the pairs (i, time).
void place_particles(const Mapping& mapping, float time);

/// Each texel of a float target becomes the source sampled half a texel to its right.
void blend_with_right_neighbour(const MappedImage& source, const MappedImage& target);

/// Returns and clears the runtime's last error.
[[nodiscard]] int take_runtime_error();
void cause_runtime_error();

/// From `cudaMallocPitch`.
[[nodiscard]] std::shared_ptr<void> allocate_pitched(int row_bytes, int rows, std::size_t& pitch);

}  // namespace lightwell::test
