#pragma once

#include <array>
#include <cmath>

#include <lightwell/core/array.hpp>

#ifdef __CUDACC__
#define HOST_AND_DEVICE __host__ __device__
#else
#define HOST_AND_DEVICE
#endif

namespace demo {

/// The interference of waves from sources that circle the middle of a square.
struct Ripples {
    struct Source {
        float x;
        float y;
    };

    std::array<Source, 3> sources;
    float phase;
    int side;

    [[nodiscard]] static Ripples at(double seconds, int side);

    HOST_AND_DEVICE float operator()(int column, int row) const {
        const float x = (static_cast<float>(column) + 0.5F) / static_cast<float>(side) * 2 - 1;
        const float y = (static_cast<float>(row) + 0.5F) / static_cast<float>(side) * 2 - 1;
        float height = 0;
        for (const Source& source : sources) {
            const float distance =
                sqrtf((x - source.x) * (x - source.x) + (y - source.y) * (y - source.y));
            height += cosf(48 * distance - phase) / sqrtf(1 + 4 * distance);
        }
        return height;
    }
};

/// Computes the square float32 `field` on the device that holds it.
void compute(const lightwell::Array& field, double seconds);

void compute_on_cuda(const Ripples& ripples, float* field, lightwell::Stream stream);

}  // namespace demo
