#pragma once

#include <numbers>

#include "plot/color/deep_colors.hpp"
#include "plot/layers/image/painting.hpp"
#include "plot/reduce/magnitude.hpp"

// Fields whose angle is shown as a hue.

namespace lightwell::plot {

struct Hsv {
    double turns;  ///< From -1 to 1; red is 0.
    double saturation;
    double value;  ///< It may pass 1, and a channel is cut off only afterwards.

    /// Puts the colour, mixed with middle grey unless `strength` is 1.
    LIGHTWELL_PORTABLE void paint(const Painting& painting, std::int64_t x, std::int64_t y,
                                  double strength = 1) const {
        Pixel bytes = pack(0, 0, 0, 255);
        DeepColor deep{0, 0, 0, 1};
        for (int channel = 0; channel < 3; ++channel) {
            const double shifted = turns * 6 + (11 - 2 * channel);
            const double sector = shifted - 6 * static_cast<int>(shifted / 6);
            const double loss = unit(sector < 2 ? sector : 4 - sector);
            const double level = 0.5 + (unit(value * (1 - saturation * loss)) - 0.5) * strength;
            // The slack keeps a whole level whole, however a device rounds its arctangent.
            bytes |= static_cast<unsigned>(level * 255 + 1e-6) << 8 * channel;
            deep.levels[channel] = static_cast<float>(level);
        }
        painting.canvas.is_deep() ? painting.put(x, y, deep) : painting.put(x, y, bytes);
    }

    LIGHTWELL_PORTABLE static double turns_of(double y, double x) {
        return atan2(y, x) / (2 * std::numbers::pi);
    }

private:
    LIGHTWELL_PORTABLE static double unit(double level) {
        return level > 0 ? (level < 1 ? level : 1) : 0;
    }
};

/// White for +z, black for -z, and a hue in between. A vector shorter than 1, as is the mean of
/// directions that disagree, fades to grey.
struct ShadeDirections {
    Painting painting;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        constexpr double nearly_one = 0.99;  // Leaves room for the rounding of bfloat16.
        const Painting::Channels vector = painting.sample<3>(x, y);
        const double length = magnitude(magnitude(vector[0], vector[1]), vector[2]);
        if (!std::isfinite(length)) {
            painting.put(x, y, painting.missing_color(x, y));
            return;
        }
        const double z = length > 0 ? vector[2] / length : 0;
        const Hsv color{0.5 + Hsv::turns_of(vector[0], vector[1]), (1 - tanh(3 * z - 1.5)) / 2,
                        1 + z};
        color.paint(painting, x, y, length < nearly_one ? length / nearly_one : 1);
    }
};

/// Phase as hue and magnitude as brightness.
struct ShadeComplex {
    Painting painting;
    /// Reduced apart from the values, whose mean vanishes where the phase turns quickly. Its raster
    /// is empty if nothing is reduced.
    Painting magnitudes;
    bool fades;  ///< The magnitudes are means, and phases that disagree fade to grey.
    ColorScale scale;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const Painting::Channels value = painting.sample<2>(x, y);
        const double coherent = magnitude(value[0], value[1]);
        const bool is_reduced = magnitudes.raster.rows > 0;
        const double size = is_reduced ? magnitudes.sample<1>(x, y)[0] : coherent;
        const DeepColors colors(scale);
        const int index = colors.index(size);
        if (std::isnan(size)) {
            painting.put(x, y, (is_reduced ? magnitudes : painting).missing_color(x, y));
            return;
        }
        // Zero has no logarithm, but is no missing value.
        double brightness = 0;
        if (index < scale.count) {
            brightness =
                painting.canvas.is_deep() ? colors.place(size, index) : index / (scale.count - 1.0);
        }
        const bool has_phase = coherent > 0 && std::isfinite(coherent);
        const double agreement = is_reduced && fades && coherent < size ? coherent / size : 1;
        const Hsv color{has_phase ? Hsv::turns_of(value[1], value[0]) : 0,
                        has_phase ? agreement : 0, brightness};
        color.paint(painting, x, y);
    }
};

}  // namespace lightwell::plot
