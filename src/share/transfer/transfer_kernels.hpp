#pragma once

#include <array>

#include "kernel/yuv.hpp"
#include "share/transfer/conversion.hpp"

namespace lightwell::share {

/// A texel's bytes, the first channel lowest.
struct Texel {
    Bits low = 0;
    Bits high = 0;

    LIGHTWELL_PORTABLE void set(int channel, int element_size, Bits bits) {
        const int shift = 8 * channel * element_size;
        (shift < 64 ? low : high) |= bits << (shift & 63);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Bits get(int channel, int element_size) const {
        const int shift = 8 * channel * element_size;
        return ((shift < 64 ? low : high) >> (shift & 63)) & (~Bits{0} >> (64 - 8 * element_size));
    }
};

struct Position {
    int x;
    int y;
    int z;
};

/// The image's side of a transfer: linear memory, or where that is null a CUDA surface.
struct Texels {
    std::byte* data = nullptr;
    std::int64_t row_pitch = 0;
    std::int64_t slice_pitch = 0;
    std::uint64_t surface = 0;
    Position origin{};  ///< In the surface.
    bool is_3d = false;
    int size = 0;  ///< Of a texel: 1, 2, 4, 8 or 16.
    int element_size = 0;
    int height = 0;

    /// The grid has the slices' rows one after another.
    [[nodiscard]] LIGHTWELL_PORTABLE Position locate(std::int64_t x, std::int64_t y) const {
        const int row = static_cast<int>(y);
        const int z = row < height ? 0 : row / height;
        return {static_cast<int>(x), row - z * height, z};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::byte* address(Position at) const {
        return data + at.z * slice_pitch + at.y * row_pitch + std::int64_t{at.x} * size;
    }

#ifdef __CUDACC__
    template <class Word>
    __device__ void put(Position at, Word word) const {
        const int x = (origin.x + at.x) * static_cast<int>(sizeof word);
        if (is_3d) {
            surf3Dwrite(word, surface, x, origin.y + at.y, origin.z + at.z);
        } else {
            surf2Dwrite(word, surface, x, origin.y + at.y);
        }
    }

    template <class Word>
    __device__ Word take(Position at) const {
        const int x = (origin.x + at.x) * static_cast<int>(sizeof(Word));
        return is_3d ? surf3Dread<Word>(surface, x, origin.y + at.y, origin.z + at.z)
                     : surf2Dread<Word>(surface, x, origin.y + at.y);
    }
#endif

    LIGHTWELL_PORTABLE void store(Position at, Texel texel) const {
#ifdef __CUDA_ARCH__
        if (data == nullptr) {
            switch (size) {
                case 1: return put(at, static_cast<unsigned char>(texel.low));
                case 2: return put(at, static_cast<unsigned short>(texel.low));
                case 4: return put(at, static_cast<unsigned>(texel.low));
                case 8: return put(at, static_cast<unsigned long long>(texel.low));
                default: return put(at, make_ulonglong2(texel.low, texel.high));
            }
        }
#endif
        store_bits(address(at), size < 8 ? size : 8, texel.low);
        if (size > 8) {
            store_bits(address(at) + 8, 8, texel.high);
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Texel load(Position at) const {
#ifdef __CUDA_ARCH__
        if (data == nullptr) {
            switch (size) {
                case 1: return {take<unsigned char>(at)};
                case 2: return {take<unsigned short>(at)};
                case 4: return {take<unsigned>(at)};
                case 8: return {take<unsigned long long>(at)};
                default: return kernel::bit_cast<Texel>(take<ulonglong2>(at));
            }
        }
#endif
        return {load_bits(address(at), size < 8 ? size : 8),
                size > 8 ? load_bits(address(at) + 8, 8) : 0};
    }
};

/// The array's side. Strides are in bytes.
struct Elements {
    std::byte* data = nullptr;
    std::int64_t x_stride = 0;
    std::int64_t y_stride = 0;
    std::int64_t z_stride = 0;
    std::int64_t channel_stride = 0;
    int size = 0;

    [[nodiscard]] LIGHTWELL_PORTABLE std::byte* address(Position at, int channel) const {
        return data + at.z * z_stride + at.y * y_stride + at.x * x_stride +
               channel * channel_stride;
    }
};

/// For each channel that is written, the one to read, or a constant.
struct ChannelMap {
    static constexpr int zero = -1;
    static constexpr int one = -2;

    std::array<int, 4> source{};
    int count = 0;
    Bits one_bits = 0;

    /// Calls `write(channel, bits)` for each, with bits from `read(source)`.
    template <class Read, class Write>
    LIGHTWELL_PORTABLE void apply(const Read& read, const Write& write) const {
        for (int channel = 0; channel < count; ++channel) {
            const int from = source[channel];
            write(channel, from >= 0 ? read(from) : from == one ? one_bits : 0);
        }
    }
};

struct ArraySource {
    Elements elements;

    [[nodiscard]] LIGHTWELL_PORTABLE Bits operator()(Position at, int channel) const {
        return load_bits(elements.address(at, channel), elements.size);
    }
};

/// Gives red, green and blue as float32.
struct Nv12Source {
    Elements luma;
    Elements chroma;
    int last_row;  ///< With a flip, else -1.
    kernel::YuvToRgb to_rgb;

    [[nodiscard]] LIGHTWELL_PORTABLE Bits operator()(Position at, int channel) const {
        at.y = last_row >= 0 ? last_row - at.y : at.y;
        const Position half{at.x / 2, at.y / 2, 0};
        const auto sample = [](const std::byte* address) {
            return static_cast<float>(static_cast<int>(*address));
        };
        return kernel::bit_cast<std::uint32_t>(to_rgb(sample(luma.address(at, 0)),
                                                      sample(chroma.address(half, 0)),
                                                      sample(chroma.address(half, 1)), channel));
    }
};

template <class Source>
struct WriteTexels {
    Texels texels;
    Source source;
    ChannelMap channels;
    Conversion convert;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Position at = texels.locate(x, y);
        Texel texel;
        channels.apply(
            [&](int from) { return convert(source(at, from)); },
            [&](int channel, Bits bits) { texel.set(channel, texels.element_size, bits); });
        texels.store(at, texel);
    }
};

struct ReadTexels {
    Texels texels;
    Elements elements;
    ChannelMap channels;
    Conversion convert;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Position at = texels.locate(x, y);
        const Texel texel = texels.load(at);
        channels.apply([&](int from) { return convert(texel.get(from, texels.element_size)); },
                       [&](int channel, Bits bits) {
                           store_bits(elements.address(at, channel), elements.size, bits);
                       });
    }
};

/// One image's worth of texels, to be copied as they are.
struct TexelCopy {
    Texels to;
    Texels from;
    int width = 0;
    int rows = 0;  ///< Of all slices.
};

/// The grid has the rows of several copies one after another, and is as wide as the widest.
struct CopyTexels {
    /// A kernel's parameters must fit in 4 KiB.
    static constexpr std::size_t capacity = 24;
    std::array<TexelCopy, capacity> copies;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        int index = 0;
        while (y >= copies[index].rows) {
            y -= copies[index++].rows;
        }
        const TexelCopy& copy = copies[index];
        if (x < copy.width) {
            const Position at = copy.from.locate(x, y);
            copy.to.store(at, copy.from.load(at));
        }
    }
};
static_assert(sizeof(CopyTexels) < 4000);

}  // namespace lightwell::share
