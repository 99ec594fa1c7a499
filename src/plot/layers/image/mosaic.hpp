#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/core/channels.hpp>

#include "plot/data/raster.hpp"
#include "plot/reduce/axis_map.hpp"

namespace lightwell::plot {

/// A `checked` batch with five axes: two that count images, then rows, columns and channels.
/// Throws `invalid_argument` or `too_large`.
[[nodiscard]] Operand batch_operand(const ArrayView& view, ChannelAxis channel_axis);

/// One direction of a mosaic: padding, an image, padding, an image and so on, and padding last.
struct MosaicAxis {
    struct Place {
        std::int64_t image;
        std::int64_t element;
    };

    std::int64_t images = 0;
    std::int64_t size = 0;  ///< Of each, in elements.
    std::int64_t padding = 0;

    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t pitch() const { return size + padding; }
    [[nodiscard]] std::int64_t length() const { return images * pitch() + padding; }

    /// Where a position would be if the padding were taken out.
    [[nodiscard]] LIGHTWELL_PORTABLE Fixed without_padding(Fixed position) const {
        const std::int64_t image = (position >> fixed_bits) / pitch();
        const Fixed within = position - (image * pitch() + padding) * fixed_one;
        return image * size * fixed_one + (within > 0 ? within : 0);
    }

    /// Empty in the padding.
    [[nodiscard]] std::optional<Place> place_of(std::int64_t index) const {
        const Place place{index / pitch(), index % pitch() - padding};
        return place.element >= 0 ? std::optional(place) : std::nullopt;
    }
};

/// A batch of images, seen where it lies as one grid of them, row by row.
struct Mosaic {
    Raster first;  ///< The first image.
    std::int64_t count = 0;
    /// Images come in groups of so many, as the kernels of one filter do.
    std::int64_t group_size = 1;
    std::int64_t group_stride = 0;
    std::int64_t image_stride = 0;
    /// Both have no length if the batch has no element.
    MosaicAxis across{};
    MosaicAxis down{};

    /// From a `batch_operand`.
    [[nodiscard]] static Mosaic of(const Operand& batch, int columns, int padding);

    [[nodiscard]] LIGHTWELL_PORTABLE Raster image(std::int64_t index) const {
        Raster result = first;
        result.data += index / group_size * group_stride + index % group_size * image_stride;
        return result;
    }

    /// The grid's shape and type, with no data.
    [[nodiscard]] Raster outline() const {
        return Raster{nullptr, first.dtype, first.channels, down.length(), across.length(), 1, 1}
            .with_mask(first.mask());
    }
};

}  // namespace lightwell::plot
