#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "kernel/elements.hpp"
#include "plot/canvas/canvas.hpp"
#include "plot/color/class_colors.hpp"
#include "plot/data/raster.hpp"
#include "plot/reduce/axis_map.hpp"

namespace lightwell::plot {

/// What a place shows: a label of a label map, or the index of one of a stack's masks.
using MaskOwner = std::int32_t;
inline constexpr MaskOwner no_mask = -1;
/// Labels from here on keep only their low bits, which is enough to tell neighbours apart.
inline constexpr MaskOwner first_folded_label = 1 << 30;

/// The nearest whole number; none for one that is negative, not finite, or `background`.
LIGHTWELL_PORTABLE MaskOwner mask_label_at(const std::byte* address, DType dtype,
                                           std::int64_t background) {
    return kernel::visit_dtype(dtype, [&](auto element) -> MaskOwner {
        element = kernel::load<decltype(element)>(address);
        std::uint64_t label = 0;
        if constexpr (std::is_unsigned_v<decltype(element)>) {
            label = element;
        } else if constexpr (std::is_integral_v<decltype(element)>) {
            if (element < 0) {
                return no_mask;
            }
            label = static_cast<std::make_unsigned_t<decltype(element)>>(element);
        } else {
            const auto value = std::rint(kernel::to_value(element));
            if (!(value >= 0 && value < 0x1p64F)) {
                return no_mask;
            }
            label = static_cast<std::uint64_t>(value);
        }
        if (background >= 0 && label == static_cast<std::uint64_t>(background)) {
            return no_mask;
        }
        const auto low_bits = static_cast<MaskOwner>(label % first_folded_label);
        return label < first_folded_label ? low_bits : first_folded_label + low_bits;
    });
}

struct ReadMaskClasses {
    Raster given;
    MaskOwner* classes;

    LIGHTWELL_PORTABLE void operator()(std::int64_t index, std::int64_t /*y*/) const {
        classes[index] = mask_label_at(given.at(0, index), given.dtype, -1);
    }
};

/// The elements that are picked, and where their owners go.
struct MaskCells {
    Raster masks;  ///< A stack has a channel for each.
    AxisMap x;
    AxisMap y;
    MaskOwner* owners;

    [[nodiscard]] LIGHTWELL_PORTABLE const std::byte* element(std::int64_t column,
                                                              std::int64_t row) const {
        return masks.at(y.nearest(static_cast<int>(row)), x.nearest(static_cast<int>(column)));
    }
    [[nodiscard]] LIGHTWELL_PORTABLE MaskOwner& owner(std::int64_t column, std::int64_t row) const {
        return owners[row * x.count() + column];
    }
};

struct PickLabels {
    MaskCells cells;
    std::int64_t background;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        cells.owner(x, y) = mask_label_at(cells.element(x, y), cells.masks.dtype, background);
    }
};

/// Picks the mask with the highest score above the threshold, and of equals the last. `Value` is
/// the `ValueOf` the stack's elements.
template <class Value>
struct PickMasks {
    /// A thread asks for this many scores before it looks at one, or memory would stand idle.
    static constexpr int batch = 8;

    MaskCells cells;
    const MaskOwner* classes;  ///< Unless null. A mask without one is left out.
    Value threshold;

    [[nodiscard]] LIGHTWELL_PORTABLE bool has_class(int index) const {
        return classes == nullptr || classes[index] != no_mask;
    }

    /// Calls `visit(index, word)` with what each mask has at the place of the first's `address`.
    template <class Word, class Visit>
    LIGHTWELL_PORTABLE void for_each_mask(const std::byte* address, const Visit& visit) const {
        const int count = cells.masks.channels;
        for (int first = 0; first < count; first += batch) {
            Word words[batch]{};
            for (int at = 0; at < batch; ++at) {
                if (first + at < count) {
                    words[at] = kernel::load<Word>(address);
                    address += cells.masks.channel_stride;
                }
            }
            for (int at = 0; at < batch; ++at) {
                if (first + at < count) {
                    visit(first + at, words[at]);
                }
            }
        }
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        Value best = threshold;
        MaskOwner owner = no_mask;
        kernel::visit_dtype(cells.masks.dtype, [&](auto type) {
            using Element = decltype(type);
            if constexpr (std::is_same_v<kernel::ValueOf<Element>, Value>) {
                for_each_mask<Element>(cells.element(x, y), [&](int index, Element element) {
                    const Value score = kernel::to_value(element);
                    if (score > threshold && score >= best && has_class(index)) {
                        best = score;
                        owner = index;
                    }
                });
            }
        });
        cells.owner(x, y) = owner;
    }
};

/// The same for four neighbouring bytes at once, of which most are zero.
struct PickMaskBytes {
    static constexpr int run = 4;

    struct alignas(16) Owners {
        MaskOwner each[run];
    };

    PickMasks<float> plain;

    [[nodiscard]] bool is_possible() const {
        const auto& [masks, x, y, owners] = plain.cells;
        const auto offsets = reinterpret_cast<std::intptr_t>(masks.at(0, x.nearest(0))) |
                             masks.row_stride | masks.channel_stride | x.count();
        return (masks.dtype == DType::boolean || masks.dtype == DType::uint8) &&
               plain.threshold >= 0 && masks.column_stride == 1 && offsets % run == 0 &&
               x == AxisMap::of_elements(x.nearest(0), x.count());
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        // The highest key has the highest score, and of equals the last index.
        constexpr int index_bits = 24;
        const std::uint32_t most = plain.cells.masks.dtype == DType::boolean ? 1 : 255;
        std::uint32_t keys[run]{};
        plain.for_each_mask<std::uint32_t>(
            plain.cells.element(x * run, y), [&](int index, std::uint32_t word) {
                if (word != 0 && plain.has_class(index)) {
                    for (int at = 0; at < run; ++at) {
                        const std::uint32_t byte = word >> 8 * at & 0xFFU;
                        const std::uint32_t key = (byte < most ? byte : most) << index_bits | index;
                        keys[at] = key > keys[at] ? key : keys[at];
                    }
                }
            });
        Owners found;
        for (int at = 0; at < run; ++at) {
            found.each[at] = static_cast<float>(keys[at] >> index_bits) > plain.threshold
                                 ? static_cast<MaskOwner>(keys[at] % (1U << index_bits))
                                 : no_mask;
        }
        reinterpret_cast<Owners&>(plain.cells.owner(x * run, y)) = found;
    }
};

/// The owner of each pixel that the masks' grid covers.
struct MaskPixels {
    const MaskOwner* owners = nullptr;
    std::int64_t columns = 0;
    AxisMap x{};
    AxisMap y{};
    const MaskOwner* classes = nullptr;  ///< Of each owner. If null, an owner is its own class.

    [[nodiscard]] LIGHTWELL_PORTABLE bool has(int column, int row) const {
        return column >= 0 && column < x.count() && row >= 0 && row < y.count();
    }
    [[nodiscard]] LIGHTWELL_PORTABLE const MaskOwner* at(int column, int row) const {
        return owners + y.nearest(row) * columns + x.nearest(column);
    }
};

struct PaintMasks {
    MaskPixels pixels;
    Canvas canvas;
    ClassTable colors;
    unsigned opacity;
    int outline;  ///< Its width in pixels.

    /// Where the view or the image cuts a mask, that has no edge.
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_near_edge(int x, int y, MaskOwner owner) const {
        const auto differs = [&](int across, int down) {
            return pixels.has(x + across, y + down) && *pixels.at(x + across, y + down) != owner;
        };
        for (int far = 1; far <= outline; ++far) {
            const int aslant = (7 * far + 3) / 10;
            if (differs(far, 0) || differs(-far, 0) || differs(0, far) || differs(0, -far) ||
                differs(aslant, aslant) || differs(aslant, -aslant) || differs(-aslant, aslant) ||
                differs(-aslant, -aslant)) {
                return true;
            }
        }
        return false;
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const auto column = static_cast<int>(x);
        const auto row = static_cast<int>(y);
        const MaskOwner owner = *pixels.at(column, row);
        if (owner != no_mask) {
            const MaskOwner id = pixels.classes != nullptr ? pixels.classes[owner] : owner;
            const Pixel color = colors[id];
            canvas.blend(x, y,
                         is_near_edge(column, row, owner) ? color : with_coverage(color, opacity));
        }
    }
};

}  // namespace lightwell::plot
