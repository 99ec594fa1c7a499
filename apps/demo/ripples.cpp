#include "ripples.hpp"

#include <cstddef>
#include <numbers>

namespace demo {

Ripples Ripples::at(double seconds, int side) {
    constexpr double turn = 2 * std::numbers::pi;
    Ripples ripples{{}, static_cast<float>(std::fmod(5 * seconds, turn)), side};
    const double radius = 0.3 + 0.12 * std::sin(0.4 * seconds);
    double angle = 0.15 * seconds;
    for (Source& source : ripples.sources) {
        source = {static_cast<float>(radius * std::cos(angle)),
                  static_cast<float>(radius * std::sin(angle))};
        angle += turn / static_cast<double>(ripples.sources.size());
    }
    return ripples;
}

void compute(const lightwell::Array& field, double seconds) {
    const Ripples ripples = Ripples::at(seconds, static_cast<int>(field.shape()[0]));
    auto* values = static_cast<float*>(field.data());
#if LIGHTWELL_WITH_CUDA
    if (field.device().kind == lightwell::DeviceKind::cuda) {
        compute_on_cuda(ripples, values, field.stream());
        return;
    }
#endif
    for (int row = 0; row < ripples.side; ++row) {
        for (int column = 0; column < ripples.side; ++column) {
            values[std::ptrdiff_t{row} * ripples.side + column] = ripples(column, row);
        }
    }
}

}  // namespace demo
