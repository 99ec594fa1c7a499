#pragma once

#include <array>
#include <type_traits>

#include "kernel/bundle.hpp"
#include "plot/color/quick_colors.hpp"
#include "plot/layers/image/byte_scale.hpp"
#include "plot/layers/image/painting.hpp"

namespace lightwell::plot {

struct FieldShading {
    Painting painting;
    ColorScale scale;

    [[nodiscard]] LIGHTWELL_PORTABLE QuickColors prepare() const { return QuickColors(scale); }

    LIGHTWELL_PORTABLE void put(std::int64_t x, std::int64_t y, int index) const {
        painting.put(x, y,
                     index != scale.count ? scale.table[index] : painting.missing_color(x, y));
    }
};

/// `Value` holds every element of the raster.
template <class Value>
struct ShadeField : FieldShading {
    LIGHTWELL_PORTABLE void operator()(const QuickColors& colors, std::int64_t x,
                                       std::int64_t y) const {
        const auto value = kernel::load_as<Value>(painting.element(x, y), painting.raster.dtype);
        if constexpr (std::is_same_v<Value, float>) {
            put(x, y, colors.index(value));
        } else {
            put(x, y, colors.exact().index(value));
        }
    }
};

struct ShadeSmoothField : FieldShading {
    LIGHTWELL_PORTABLE void operator()(const QuickColors& colors, std::int64_t x,
                                       std::int64_t y) const {
        put(x, y, colors.exact().index(painting.sample<1>(x, y)[0]));
    }
};

struct ColorShading {
    Painting painting;
    ByteScale color;
    ByteScale alpha;
    bool is_bgr;

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned shift_of(int channel) const {
        return 8 * (is_bgr ? 2 - channel : channel);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool has_alpha() const {
        return painting.raster.channels == 4;
    }

    /// A pixel's values, not multiplied by its alpha. False if one is NaN.
    template <bool Smooth>
    LIGHTWELL_PORTABLE bool sample(std::int64_t x, std::int64_t y,
                                   Painting::Channels& values) const {
        values = painting.sample<4, Smooth>(x, y);
        const double opacity = has_alpha() ? values[3] : 1;
        bool is_nan = std::isnan(opacity);
        for (int channel = 0; channel < 3; ++channel) {
            is_nan = is_nan || std::isnan(values[channel]);
            if (painting.samples_are_weighted() && opacity != 0) {
                values[channel] /= opacity;
            }
        }
        return !is_nan;
    }

    template <bool Smooth>
    LIGHTWELL_PORTABLE void shade_in_doubles(std::int64_t x, std::int64_t y) const {
        Painting::Channels values{};
        const bool is_there = sample<Smooth>(x, y, values);
        Pixel pixel = pack(0, 0, 0, has_alpha() ? alpha(values[3]) : 255);
        for (int channel = 0; channel < 3; ++channel) {
            pixel |= color(values[channel]) << shift_of(channel);
        }
        painting.put(x, y, is_there ? pixel : painting.missing_color(x, y));
    }
};

/// Interpolation has a kernel of its own, since its registers would slow the other down.
template <bool Smooth>
struct ShadeColors : ColorShading {
    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        shade_in_doubles<Smooth>(x, y);
    }
};

/// The pixels of `ShadeColors<false>` for elements that a float holds, nearly all without doubles.
struct ShadeNarrowColors : ColorShading {
    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Raster& raster = painting.raster;
        // Under one switch the loads overlap, which counts where each channel has a plane.
        std::array<float, 4> values{0, 0, 0, 1};
        kernel::visit_dtype(raster.dtype, [&, address = painting.element(x, y)](auto type) {
            using Element = decltype(type);
            if constexpr (std::is_same_v<kernel::ValueOf<Element>, float>) {
                for (int channel = 0; channel < 4; ++channel) {
                    if (channel < 3 || has_alpha()) {
                        values[channel] = kernel::to_value(
                            kernel::load<Element>(address + channel * raster.channel_stride));
                    }
                }
            }
        });
        const float opacity = values[3];
        const bool divides = painting.is_weighted_by_alpha && opacity != 0 && opacity != 1;
        // An unsure byte is negative.
        int any = has_alpha() ? alpha.guess(opacity, true) : 255;
        Pixel pixel = static_cast<unsigned>(any) << 24;
        for (int channel = 0; channel < 3; ++channel) {
            const int byte =
                color.guess(divides ? values[channel] / opacity : values[channel], !divides);
            any |= byte;
            pixel |= static_cast<unsigned>(byte) << shift_of(channel);
        }
        any >= 0 ? painting.put(x, y, pixel) : shade_in_doubles<false>(x, y);
    }
};

/// The same for bytes that stay as they are, which is most video.
struct ShadeBytes : ColorShading {
    [[nodiscard]] bool is_possible() const {
        return painting.raster.dtype == DType::uint8 && !painting.is_weighted_by_alpha &&
               color.keeps_bytes() && alpha.keeps_bytes();
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const auto load = [&, address = painting.element(x, y)](int channel) -> Pixel {
            return kernel::load<std::uint8_t>(address + channel * painting.raster.channel_stride);
        };
        painting.put(x, y,
                     load(0) << shift_of(0) | load(1) << shift_of(1) | load(2) << shift_of(2) |
                         (has_alpha() ? load(3) : 255) << 24);
    }
};

/// Interpolates if the painting does. The CPU has a faster way to the pixels of `ShadeField`.
/// A small picture may be left to the `bundle`.
void shade(const core::Queue& queue, const FieldShading& field, kernel::Bundle* bundle = nullptr);
/// If the `range` has been found, that stands in for a black or a white that it does not give.
void shade(const core::Queue& queue, const ColorShading& colors, kernel::Bundle* bundle = nullptr,
           const ColorRangeSource& range = {});

}  // namespace lightwell::plot
