#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <lightwell/core/array_view.hpp>

#include "core/queue.hpp"
#include "kernel/elements.hpp"

namespace lightwell::kernel {

/// Copies a `checked` array to another layout of its shape, with any strides and alignment.
void copy_elements(const core::Queue& queue, const ArrayView& from, std::byte* to,
                   const Dims& to_strides);

/// The kernel of `copy_elements`.
struct CopyElements {
    struct Axis {
        std::int64_t count = 1;
        std::int64_t from_stride = 0;
        std::int64_t to_stride = 0;
    };

    const std::byte* from;
    std::byte* to;
    int element_size;
    bool is_aligned;
    Axis across{};    ///< `x` counts along it.
    Axis channels{};  ///< One thread copies all of it.
    /// `y` counts along these, the first fastest.
    std::array<Axis, Dims::max_rank> down{};
    int last_down = 0;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const { copy_run(x, 1, y); }

    /// Copies `count` neighbours in a row, from `x` on.
    LIGHTWELL_PORTABLE void copy_run(std::int64_t x, std::int64_t count, std::int64_t y) const {
        const std::byte* source = from + x * across.from_stride;
        std::byte* target = to + x * across.to_stride;
        for (int axis = 0; axis <= last_down; ++axis) {
            const std::int64_t rest = axis < last_down ? y / down[axis].count : 0;
            source += (y - rest * down[axis].count) * down[axis].from_stride;
            target += (y - rest * down[axis].count) * down[axis].to_stride;
            y = rest;
        }
        switch (is_aligned ? element_size : 1) {
            case 2: move<std::uint16_t>(target, source, count); break;
            case 4: move<std::uint32_t>(target, source, count); break;
            case 8: move<std::uint64_t>(target, source, count); break;
            default:
                for (int offset = 0; offset < element_size; ++offset) {
                    move<std::uint8_t>(target + offset, source + offset, count);
                }
        }
    }

private:
    template <class Word>
    LIGHTWELL_PORTABLE void move(std::byte* target, const std::byte* source,
                                 std::int64_t count) const {
        // Copies, which the stores cannot alias.
        const Axis row = across;
        const Axis depth = channels;
        for (std::int64_t channel = 0; channel < depth.count; ++channel) {
            for (std::int64_t x = 0; x < count; ++x) {
                *reinterpret_cast<Word*>(target + x * row.to_stride) =
                    load<Word>(source + x * row.from_stride);
            }
            source += depth.from_stride;
            target += depth.to_stride;
        }
    }
};

}  // namespace lightwell::kernel
