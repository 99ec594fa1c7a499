// The wheels are painted by the images' own code, so their colours cannot differ.

#include "plot/layers/image/hue_wheels.hpp"

#include "plot/layers/image/shade_hue.hpp"

namespace lightwell::plot {
namespace {

Painting painting_of_one(const std::array<double, 3>& element, Pixel& pixel) {
    return {.raster = {.data = reinterpret_cast<const std::byte*>(element.data()),
                       .dtype = DType::float64,
                       .channels = 3,
                       .rows = 1,
                       .columns = 1,
                       .channel_stride = sizeof(double)},
            .x = AxisMap::of_elements(0, 1),
            .y = AxisMap::of_elements(0, 1),
            .canvas = {{&pixel, 1, 1, 1}},
            .replaces = true};
}

/// The sphere from above, unrolled: +z at the centre, the plane half way out, and -z at the rim.
Pixel direction_wheel_color(double x, double y) {
    const double radius = std::hypot(x, y);
    const double polar = std::min(radius, 1.0) * std::numbers::pi;
    const double across = radius > 0 ? std::sin(polar) / radius : 0;
    const std::array vector{x * across, y * across, std::cos(polar)};
    Pixel pixel = 0;
    ShadeDirections{painting_of_one(vector, pixel)}(0, 0);
    return pixel;
}

/// Each phase at full brightness. The colour bar explains the rest.
Pixel phase_wheel_color(double x, double y) {
    Pixel pixel = 0;
    Hsv{Hsv::turns_of(y, x), 1, 1}.paint(painting_of_one({}, pixel), 0, 0);
    return pixel;
}

}  // namespace

const ColorWheel* wheel_of(ImageKind kind) {
    static constexpr ColorWheel directions{direction_wheel_color, {"x", "y", "", ""}, true};
    static constexpr ColorWheel phases{phase_wheel_color, {"0", "π/2", "π", "−π/2"}, false};
    if (kind == ImageKind::direction) {
        return &directions;
    }
    return kind == ImageKind::complex ? &phases : nullptr;
}

}  // namespace lightwell::plot
