#pragma once

#include <cmath>

#include "kernel/accumulate.hpp"
#include "plot/canvas/canvas.hpp"
#include "plot/layers/scatter/optical_depth.hpp"

namespace lightwell::plot {

/// What markers leave in each cell, as planes of integers that do not depend on their order.
/// A plane that a layer has no use for is null.
struct MarkerPlanes {
    static constexpr int stack_planes = 3;
    static constexpr int mix_planes = 4;

    std::int64_t cells = 0;
    float depth_unit = 0;
    /// The depth of all markers of one colour, or of the opaque ones among many colours.
    std::uint64_t* depth = nullptr;
    /// The topmost opaque markers, each as its index above a byte of coverage.
    std::uint64_t* stack = nullptr;
    /// For translucent markers of many colours: red, green and blue times depth, and depth.
    std::uint64_t* mix = nullptr;

    [[nodiscard]] LIGHTWELL_PORTABLE static bool is_solid(std::uint64_t key) {
        return (key & 0xFFU) == 255;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::uint64_t units(float alpha) const {
        return static_cast<std::uint32_t>(rintf(depth_of(alpha) * depth_unit));
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_opaque(std::int64_t cell) const {
        return kernel::peek(depth + cell) >= static_cast<std::uint32_t>(opaque_depth * depth_unit);
    }

    LIGHTWELL_PORTABLE void deepen(std::int64_t cell, float alpha) const {
        kernel::add_to(depth + cell, units(alpha));
    }

    /// Whether the top of the stack already covers the cell, over this key.
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_topped(std::int64_t cell, std::uint64_t key) const {
        const std::uint64_t top = kernel::peek(stack + cell);
        return top > key && is_solid(top);
    }

    /// Sorts a marker into the stack. Anything under one that covers the cell may be dropped.
    LIGHTWELL_PORTABLE void push(std::int64_t cell, std::uint64_t key) const {
        if (!is_opaque(cell)) {
            deepen(cell, static_cast<float>(key & 0xFFU) / 255);
        }
        for (int level = 0; level < stack_planes && key != 0; ++level) {
            const std::uint64_t other = kernel::raise_to(stack + level * cells + cell, key);
            if (is_solid(other > key ? other : key)) {
                return;
            }
            key = other > key ? key : other;
        }
    }

    /// Whether a finished stack covers the cell, over this key.
    [[nodiscard]] LIGHTWELL_PORTABLE bool hides(std::int64_t cell, std::uint64_t key) const {
        for (int level = 0; stack != nullptr && level < stack_planes; ++level) {
            const std::uint64_t other = stack[level * cells + cell];
            if (other < key || is_solid(other)) {
                return other > key;
            }
        }
        return false;
    }

    /// Whether no marker of one colour, or no opaque one, could change the cell from under all that
    /// it has.
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_closed(std::int64_t cell) const {
        if (!is_opaque(cell)) {
            return false;
        }
        for (int level = 0; stack != nullptr && level < stack_planes; ++level) {
            const std::uint64_t key = stack[level * cells + cell];
            if (key == 0 || is_solid(key)) {
                return key != 0;
            }
        }
        return true;
    }

    LIGHTWELL_PORTABLE void stir(std::int64_t cell, Pixel color, float alpha) const {
        const std::uint64_t weight = units(alpha);
        for (int plane = 0; plane < mix_planes; ++plane) {
            kernel::add_to(mix + cell * mix_planes + plane,
                           plane < 3 ? weight * (color >> 8 * plane & 0xFFU) : weight);
        }
    }
};

}  // namespace lightwell::plot
