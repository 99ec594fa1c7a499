#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "options/plots.hpp"

// What a board makes of a value that it has been told nothing about.
namespace lightwell::options {

enum class BoardKind : std::uint8_t { curve, line, scatter, image, images, histogram };

template <>
inline constexpr auto names<BoardKind> = names_of<BoardKind>({{"curve", BoardKind::curve},
                                                              {"line", BoardKind::line},
                                                              {"scatter", BoardKind::scatter},
                                                              {"image", BoardKind::image},
                                                              {"images", BoardKind::images},
                                                              {"histogram", BoardKind::histogram}});

/// The shape counts complex elements, and not their parts.
[[nodiscard]] inline BoardKind guess_board_kind(const Dims& shape, bool is_complex) {
    const auto could_be_channels = [](std::int64_t size) {
        return size == 1 || size == 3 || size == 4;
    };
    // With so few rows too, the last axes are more likely a convolution's kernel.
    const auto has_channels_last = [&] {
        return could_be_channels(shape[shape.rank() - 1]) && shape[shape.rank() - 2] > 4;
    };
    if (shape.rank() <= 2 &&
        std::ranges::all_of(shape, [](std::int64_t size) { return size == 1; })) {
        return BoardKind::curve;
    }
    switch (shape.rank()) {
        case 1: return BoardKind::line;
        case 2:
            return guess_kind(shape, is_complex) == Kind::scatter ? BoardKind::scatter
                                                                  : BoardKind::image;
        case 3:
            return could_be_channels(shape[0]) || has_channels_last() ? BoardKind::image
                                                                      : BoardKind::images;
        case 4:
            return could_be_channels(shape[1]) || has_channels_last() ? BoardKind::images
                                                                      : BoardKind::histogram;
        default: return BoardKind::histogram;
    }
}

/// Whether a matrix with square elements would be too thin to read, as a layer's weights often are.
[[nodiscard]] inline bool is_sliver(const Dims& shape) {
    return shape.rank() == 2 && std::max(shape[0], shape[1]) > 3 * std::min(shape[0], shape[1]);
}

/// The columns that tile a batch about as wide as it is high.
[[nodiscard]] inline int columns_for_batch(const Dims& shape) {
    const auto count = static_cast<double>(shape.rank() > 0 ? shape[0] : 1);
    return static_cast<int>(std::clamp(std::ceil(std::sqrt(count)), 1.0, 65536.0));
}

}  // namespace lightwell::options
