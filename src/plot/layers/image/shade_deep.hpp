#pragma once

#include "plot/color/deep_colors.hpp"
#include "plot/layers/image/shade.hpp"

// Fields and colour images, for a frame that holds more than 8 bits.

namespace lightwell::plot {

struct ShadeDeepField : FieldShading {
    // NOLINTNEXTLINE(*-shadowing-base-method)
    [[nodiscard]] LIGHTWELL_PORTABLE DeepColors prepare() const { return DeepColors(scale); }

    LIGHTWELL_PORTABLE void operator()(const DeepColors& colors, std::int64_t x,
                                       std::int64_t y) const {
        const double value = painting.sample<1>(x, y)[0];
        const int index = colors.index(value);
        painting.put(x, y,
                     index != scale.count ? colors.of(value, index)
                                          : DeepColor::of_bytes(painting.missing_color(x, y)));
    }
};

struct ShadeDeepColors : ColorShading {
    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        Painting::Channels values{};
        if (!sample<true>(x, y, values)) {
            painting.put(x, y, DeepColor::of_bytes(painting.missing_color(x, y)));
            return;
        }
        const auto level = [&](int channel) {
            return color.fraction(values[is_bgr ? 2 - channel : channel]);
        };
        painting.put(
            x, y,
            DeepColor{level(0), level(1), level(2), has_alpha() ? alpha.fraction(values[3]) : 1});
    }
};

}  // namespace lightwell::plot
