// Without nvcc this file is compiled as C++, and only the loops on the CPU remain.

#include "kernels.hpp"

#include <cmath>
#include <cstdlib>
#include <stdexcept>

#ifdef __CUDACC__
#define ANYWHERE __host__ __device__
#else
#define ANYWHERE
#endif

namespace example {
namespace {

namespace lw = lightwell;

#ifdef __CUDACC__
template <class Body>
__global__ void kernel(int width, Body body) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x < width) {
        body(x, blockIdx.y);
    }
}
#endif

/// Calls `body(x, y)` all over a grid.
template <class Body>
void for_each([[maybe_unused]] lw::Stream stream, int width, int height, const Body& body) {
#ifdef __CUDACC__
    if (stream.kind() == lw::DeviceKind::cuda) {
        kernel<<<dim3((width + 127) / 128, height), 128, 0, stream.cuda_handle()>>>(width, body);
        if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
            throw std::runtime_error(cudaGetErrorString(error));
        }
        return;
    }
#endif
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            body(x, y);
        }
    }
}

int width_of(const lw::ArrayView& array) {
    return static_cast<int>(array.shape[1]);
}

int height_of(const lw::ArrayView& array) {
    return static_cast<int>(array.shape[0]);
}

/// Two mapped r8 textures. CUDA reaches them through objects, and the CPU through pointers.
class Cells {
public:
    Cells(const lw::MappedImage& source, const lw::MappedImage& target) {
        if (source.device().kind == lw::DeviceKind::cuda) {
            texture_ = source.texture_object();
            surface_ = target.surface_object();
        } else {
            from_ = static_cast<const std::uint8_t*>(source.const_pixels().data);
            to_ = static_cast<std::uint8_t*>(target.pixels().data);
            from_pitch_ = source.const_pixels().strides[0];
            to_pitch_ = target.pixels().strides[0];
        }
    }

#ifdef __CUDA_ARCH__
    __device__ int read(int x, int y) const {
        return lrintf(255 * tex2D<float>(texture_, x, y));
    }
    __device__ void write(int x, int y, std::uint8_t value) const {
        surf2Dwrite(value, surface_, x, y);
    }
#else
    [[nodiscard]] ANYWHERE int read(int x, int y) const {
        return from_[y * from_pitch_ + x];
    }
    ANYWHERE void write(int x, int y, std::uint8_t value) const {
        to_[y * to_pitch_ + x] = value;
    }
#endif

private:
    std::uint64_t texture_ = 0;
    std::uint64_t surface_ = 0;
    const std::uint8_t* from_ = nullptr;
    std::uint8_t* to_ = nullptr;
    std::int64_t from_pitch_ = 0;
    std::int64_t to_pitch_ = 0;
};

}  // namespace

void swirl(lw::Span<Particle> particles, lw::Stream stream) {
    for_each(stream, static_cast<int>(particles.size()), 1, [=] ANYWHERE(int index, int) {
        const auto [x, y] = particles[index];
        const float angle = 0.02F / (hypotf(x, y) + 0.25F);
        particles[index] = {x * cosf(angle) - y * sinf(angle), x * sinf(angle) + y * cosf(angle)};
    });
}

void find_edges(const lw::ArrayView& picture, const lw::MutableArrayView& edges) {
    const auto* from = static_cast<const std::uint8_t*>(picture.data);
    auto* to = static_cast<std::uint8_t*>(edges.data);
    const int row = width_of(picture) * 3;
    const int height = height_of(picture);
    for_each(edges.stream, row, height, [=] ANYWHERE(int x, int y) {
        int slope = 0;
        if (x >= 3 && x < row - 3 && y >= 1 && y < height - 1) {
            const auto at = [&](int dx, int dy) { return from[(y + dy) * row + x + dx * 3]; };
            slope =
                abs(at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1)) +
                abs(at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1));
        }
        to[y * row + x] = static_cast<std::uint8_t>(slope < 255 ? slope : 255);
    });
}

void step_life(const lw::MappedImage& source, const lw::MappedImage& target) {
    const Cells cells(source, target);
    const int width = source.width();
    const int height = source.height();
    for_each(target.stream(), width, height, [=] ANYWHERE(int x, int y) {
        int alive = 0;  // Of the nine cells here.
        for (int near = 0; near < 9; ++near) {
            const int column = (x + near % 3 - 1 + width) % width;
            alive += cells.read(column, (y + near / 3 - 1 + height) % height) / 255;
        }
        const int self = cells.read(x, y);
        const bool lives = alive == 3 || (alive == 4 && self == 255);
        const int faded = self == 255 ? 110 : self * 63 / 64;
        cells.write(x, y, static_cast<std::uint8_t>(lives ? 255 : faded));
    });
}

void capture(const lw::MutableArrayView& frame, int number) {
    auto* bytes = static_cast<std::uint8_t*>(frame.data);
    const std::int64_t pitch = frame.strides[0];
    const int width = width_of(frame);
    const int height = height_of(frame);
    for_each(frame.stream, width, height, [=] ANYWHERE(int x, int y) {
        std::uint8_t* bgr = bytes + y * pitch + std::int64_t{x} * 3;
        bgr[0] = static_cast<std::uint8_t>(255 * (height - 1 - y) / (height - 1));
        bgr[1] = ((x + number) / 40 + y / 40) % 2 == 0 ? 40 : 160;
        bgr[2] = static_cast<std::uint8_t>(255 * x / (width - 1));
    });
}

void make_waves(const lw::MutableArrayView& field, float phase) {
    auto* values = static_cast<float*>(field.data);
    const int width = width_of(field);
    for_each(field.stream, width, height_of(field), [=] ANYWHERE(int x, int y) {
        const float across = static_cast<float>(x) / static_cast<float>(width);
        const float down = static_cast<float>(y) / static_cast<float>(width);
        values[y * width + x] =
            4 * down + 0.5F * sinf(50 * hypotf(across - 0.3F, down - 0.3F) - phase);
    });
}

void step_ripples(const lw::ArrayView& now, const lw::MutableArrayView& next, long step) {
    const auto* from = static_cast<const float*>(now.data);
    auto* to = static_cast<float*>(next.data);
    const int width = width_of(now);
    const int height = height_of(now);
    const auto push = static_cast<float>(5 * std::sin(0.15 * static_cast<double>(step)));
    for_each(next.stream, width, height, [=] ANYWHERE(int x, int y) {
        const int at = y * width + x;
        const float shore = fminf(static_cast<float>(width - 1 - abs(2 * x - width + 1)),
                                  static_cast<float>(height - 1 - abs(2 * y - height + 1)));
        if (step == 0 || shore == 0) {
            to[at] = 0;
            return;
        }
        const float drag = 0.2F * fmaxf(1 - shore / 80, 0);
        const float speed = step == 1 ? 0 : from[at] - to[at];
        const float pull =
            from[at - 1] + from[at + 1] + from[at - width] + from[at + width] - 4 * from[at];
        const bool is_source = x == width / 3 && abs(y - height / 2) == 40;
        to[at] = from[at] + (1 - drag) * speed + 0.4F * pull + (is_source ? push : 0);
    });
}

void paint_ripples(const lw::ArrayView& water, void* pixels) {
    const auto* heights = static_cast<const float*>(water.data);
    auto* bytes = static_cast<std::uint8_t*>(pixels);
    const int width = width_of(water);
    for_each(water.stream, width, height_of(water), [=] ANYWHERE(int x, int y) {
        const float light = 0.5F + 0.5F * tanhf(0.7F * heights[y * width + x]);
        std::uint8_t* rgba = bytes + 4 * (std::int64_t{y} * width + x);
        rgba[0] = static_cast<std::uint8_t>(255 * light * light * light);
        rgba[1] = static_cast<std::uint8_t>(255 * light);
        rgba[2] = static_cast<std::uint8_t>(255 * sqrtf(light));
        rgba[3] = 255;
    });
}

}  // namespace example
