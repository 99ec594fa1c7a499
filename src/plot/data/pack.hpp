#pragma once

#include "kernel/elements.hpp"
#include "plot/data/raster.hpp"

namespace lightwell::plot {

/// Gathers a raster of any strides and alignment into dense planes, one a channel.
struct Pack {
    Raster from;
    std::byte* to;
    int element_size;
    bool aligned;

    LIGHTWELL_PORTABLE void operator()(std::int64_t column, std::int64_t row) const {
        for (int channel = 0; channel < from.channels; ++channel) {
            const std::byte* source = from.at(row, column, channel);
            std::byte* target =
                to + ((channel * from.rows + row) * from.columns + column) * element_size;
            switch (aligned ? element_size : 0) {
                case 2: move<std::uint16_t>(target, source); break;
                case 4: move<std::uint32_t>(target, source); break;
                case 8: move<std::uint64_t>(target, source); break;
                default:
                    for (int offset = 0; offset < element_size; ++offset) {
                        target[offset] = source[offset];
                    }
            }
        }
    }

private:
    template <class Word>
    LIGHTWELL_PORTABLE static void move(std::byte* target, const std::byte* source) {
        *reinterpret_cast<Word*>(target) = kernel::load<Word>(source);
    }
};

}  // namespace lightwell::plot
