#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>

#include "share/contract.hpp"
#include "share/route/formats.hpp"

namespace lightwell::test {
namespace {

using Conversions = ImageTest;
LIGHTWELL_ON_EACH_OF(transfer_back_ends, Conversions);

/// A plain description of an element type, from which the reference is computed.
struct Number {
    explicit Number(DType dtype)
        : bits(8 * static_cast<int>(size_of(dtype))),
          is_signed(to_string(dtype).starts_with("int")),
          mantissa(dtype == DType::float16    ? 10
                   : dtype == DType::bfloat16 ? 7
                   : dtype == DType::float32  ? 23
                   : dtype == DType::float64  ? 52
                                              : 0),
          is_boolean(dtype == DType::boolean) {}

    [[nodiscard]] bool is_integer() const { return mantissa == 0 && !is_boolean; }
    [[nodiscard]] long double highest() const {
        return std::ldexp(1.0L, bits - (is_signed ? 1 : 0)) - 1;
    }

    [[nodiscard]] long double read(const std::uint8_t* address) const {
        std::uint64_t word = 0;
        std::memcpy(&word, address, bits / 8);
        const bool negative = (word >> (bits - 1)) != 0;
        if (mantissa == 0) {
            return is_boolean ? static_cast<long double>(word != 0)
                              : word - (is_signed && negative ? std::ldexp(1.0L, bits) : 0);
        }
        const int top = (1 << (bits - 1 - mantissa)) - 1;
        const int exponent = static_cast<int>(word >> mantissa) & top;
        const long double fraction = std::ldexp(word & ((1UL << mantissa) - 1), -mantissa);
        const long double size = exponent == top ? (fraction == 0 ? INFINITY : NAN)
                                                 : std::ldexp(fraction + (exponent > 0 ? 1 : 0),
                                                              std::max(exponent, 1) - top / 2);
        return negative ? -size : size;
    }

    /// Whether `found` is the value of this type that is nearest to `exact`.
    [[nodiscard]] bool rounds(long double exact, long double found) const {
        if (is_boolean) {
            return found == (exact != 0 ? 1 : 0);
        }
        if (is_integer()) {
            exact = std::isnan(exact)
                        ? 0
                        : std::clamp(exact, is_signed ? -highest() - 1 : 0, highest());
            return std::abs(found - exact) <= 0.500001L + std::abs(exact) * 1e-15L;
        }
        const int bias = (1 << (bits - 2 - mantissa)) - 1;
        if (!std::isfinite(found)) {
            return std::isnan(exact)
                       ? std::isnan(found)
                       : exact / std::copysign(1.0L, found) >= std::ldexp(1.99L, bias);
        }
        const int place = std::max(std::ilogb(exact), 1 - bias) - mantissa;
        return std::abs(found - exact) <= std::ldexp(0.501L, place) + std::abs(exact) * 1e-15L;
    }

    int bits;
    bool is_signed;
    int mantissa;
    bool is_boolean;
};

long double converted(long double value, const Number& from, const Number& to, bool normalizes) {
    if (!normalizes || (from.bits == to.bits && from.is_signed == to.is_signed &&
                        from.is_integer() && to.is_integer())) {
        return value;
    }
    value = from.is_integer() ? std::max(value / from.highest(), -1.0L) : value;
    return to.is_integer() ? std::max(value, -1.0L) * to.highest() : value;
}

/// Channel `wanted` of `count`, from a pixel of other channels, as the manual has it.
long double channel_of(const std::vector<long double>& pixel, int wanted, int count,
                       long double opaque) {
    if (pixel.size() == 1 && count >= 3 && wanted < 3) {
        return pixel[0];
    }
    return wanted < std::ssize(pixel) ? pixel[wanted] : wanted == 3 ? opaque : 0;
}

/// An array of random shape, type and strides, and where it goes in a texture.
struct RandomCase {
    static constexpr int texture_width = 21;
    static constexpr int texture_height = 9;

    RandomCase(int seed, bool may_broadcast) : random(seed) {
        format = &share::all_formats()[pick(30)];
        dtype = static_cast<DType>(pick(13));
        extents = {1 + pick(texture_height), 1 + pick(texture_width), 1 + pick(4)};
        std::array order{0, 1, 2};
        std::ranges::shuffle(order, random);
        const std::int64_t padding = pick(2) == 0 ? 1 : size_of(dtype);  // Half are misaligned.
        offset = padding * pick(3);
        size = size_of(dtype);
        for (const int axis : order) {
            strides.at(axis) = may_broadcast && pick(8) == 0 ? 0 : size + padding * pick(3);
            size += strides.at(axis) * (extents.at(axis) - 1);
        }
        size += offset;
        for (const int axis : order) {
            if (pick(3) == 0) {
                offset += strides.at(axis) * (extents.at(axis) - 1);
                strides.at(axis) *= -1;
            }
        }
        at = {pick(texture_width - extents[1] + 1), pick(texture_height - extents[0] + 1)};
        options = {.at = at,
                   .flip = pick(2) == 0,
                   .order = extents[2] >= 3 && pick(2) == 0 ? ChannelOrder::bgr : ChannelOrder::rgb,
                   .channel_axis = pick(2) == 0 ? ChannelAxis::first : ChannelAxis::automatic,
                   .normalize = pick(4) != 0};
    }

    int pick(int count) { return static_cast<int>(random() % count); }

    [[nodiscard]] MutableArrayView view(const DeviceBytes& bytes) const {
        const auto arrange = [&](const auto& axes) {
            return options.channel_axis == ChannelAxis::first ? Dims(axes[2], axes[0], axes[1])
                                                              : Dims(axes[0], axes[1], axes[2]);
        };
        return bytes.view(dtype, arrange(extents), arrange(strides), offset);
    }

    /// Calls `check(offsets of the array's channels in RGBA order, offset of the texel)`.
    template <class Check>
    void for_each_pixel(const Check& check) const {
        for (int y = 0; y < extents[0]; ++y) {
            for (int x = 0; x < extents[1]; ++x) {
                std::vector<std::int64_t> channels(extents[2]);
                for (int channel = 0; channel < extents[2]; ++channel) {
                    channels[channel] =
                        offset + y * strides[0] + x * strides[1] + channel * strides[2];
                }
                if (options.order == ChannelOrder::bgr) {
                    std::swap(channels[0], channels[2]);
                }
                const int row = at.y + (options.flip ? extents[0] - 1 - y : y);
                check(channels, (row * texture_width + at.x + x) * format->texel_bytes());
            }
        }
    }

    [[nodiscard]] bool normalizes() const { return options.normalize && !format->is_integer(); }
    [[nodiscard]] long double opaque() const {
        const Number stored(format->dtype);
        return stored.is_integer() && !format->is_integer() ? stored.highest() : 1;
    }
    [[nodiscard]] Bytes texels() const {
        return pattern(format->texel_bytes() * texture_width * texture_height, size);
    }

    std::mt19937 random;
    const share::Format* format;
    DType dtype;
    std::array<int, 3> extents{};  ///< Rows, columns, channels.
    std::array<std::int64_t, 3> strides{};
    std::int64_t offset;
    std::int64_t size;
    TexelOffset at;
    TransferOptions options;
};

TEST_P(Conversions, WriteAnyArrayAsThePlainReferenceDoes) {
    for (int seed = 0; seed < count_setting("LIGHTWELL_TEST_CASES", 120); ++seed) {
        const RandomCase test(seed, true);
        const Texture texture = make(test.format->id, test.texture_width, test.texture_height);
        gl_put(texture, {}, test.texels());
        Bytes untouched = gl_get(texture);
        const Bytes array = pattern(test.size, seed);
        texture.write(test.view(DeviceBytes(queue(), array)), test.options);

        const Bytes found = gl_get(texture);
        const Number from(test.dtype);
        const Number to(test.format->dtype);
        int wrong = 0;
        test.for_each_pixel([&](const auto& channels, std::int64_t texel) {
            std::vector<long double> pixel;
            pixel.reserve(channels.size());
            for (const std::int64_t channel : channels) {
                pixel.push_back(converted(from.read(&array[channel]), from, to, test.normalizes()));
            }
            for (int channel = 0; channel < test.format->channels; ++channel) {
                wrong +=
                    !to.rounds(channel_of(pixel, channel, test.format->channels, test.opaque()),
                               to.read(&found[texel + channel * to.bits / 8]));
            }
            std::copy_n(&found[texel], test.format->texel_bytes(), &untouched[texel]);
        });
        ASSERT_EQ(wrong, 0) << seed << ": " << to_string(test.dtype) << " to " << test.format->name;
        ASSERT_EQ(found, untouched) << seed;
    }
}

TEST_P(Conversions, ReadIntoAnyArrayAsThePlainReferenceDoes) {
    for (int seed = 0; seed < count_setting("LIGHTWELL_TEST_CASES", 120); ++seed) {
        const RandomCase test(-1 - seed, false);
        const Texture texture = make(test.format->id, test.texture_width, test.texture_height);
        gl_put(texture, {}, test.texels());
        const Bytes texels = gl_get(texture);
        Bytes untouched = pattern(test.size, seed);
        const DeviceBytes array(queue(), untouched);
        texture.read(test.view(array), test.options);

        const Bytes found = array.get();
        const Number from(test.format->dtype);
        const Number to(test.dtype);
        const auto convert = [&](long double value) {
            return converted(value, from, to, test.normalizes());
        };
        int wrong = 0;
        test.for_each_pixel([&](const auto& channels, std::int64_t texel) {
            std::vector<long double> pixel(test.format->channels);
            for (int channel = 0; channel < test.format->channels; ++channel) {
                pixel[channel] = convert(from.read(&texels[texel + channel * from.bits / 8]));
            }
            for (int channel = 0; channel < test.extents[2]; ++channel) {
                wrong +=
                    !to.rounds(channel_of(pixel, channel, test.extents[2], convert(test.opaque())),
                               to.read(&found[channels[channel]]));
                std::copy_n(&found[channels[channel]], to.bits / 8, &untouched[channels[channel]]);
            }
        });
        ASSERT_EQ(wrong, 0) << seed << ": " << test.format->name << " to " << to_string(test.dtype);
        ASSERT_EQ(found, untouched) << seed;
    }
}

}  // namespace
}  // namespace lightwell::test
