#include "plot/data/probe.hpp"

#include <array>

#include <fmt/core.h>

#include "core/memory.hpp"
#include "kernel/elements.hpp"

namespace lightwell::plot {

std::string element_text(const core::Queue& queue, const Raster& raster, std::int64_t row,
                         std::int64_t column) {
    std::string text;
    for (int channel = 0; channel < raster.channels; ++channel) {
        std::array<std::byte, 8> bytes{};
        core::download(queue, bytes.data(), raster.at(row, column, channel), size_of(raster.dtype));
        text += channel > 0 ? ", " : "";
        text += kernel::visit_dtype(raster.dtype, [&](auto element) {
            using Element = decltype(element);
            element = kernel::load<Element>(bytes.data());
            if constexpr (std::is_integral_v<Element>) {
                return std::to_string(element);
            } else {
                return fmt::format("{}", kernel::to_value(element));
            }
        });
    }
    return raster.channels > 1 ? "(" + text + ")" : text;
}

std::string describe_element(const core::Queue& queue, const Raster& raster, std::int64_t row,
                             std::int64_t column) {
    return fmt::format("[{}, {}] = {}", row, column, element_text(queue, raster, row, column));
}

}  // namespace lightwell::plot
