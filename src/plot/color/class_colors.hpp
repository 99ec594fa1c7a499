#pragma once

#include <cstddef>
#include <cstdint>

#include <lightwell/plot/colormap.hpp>

#include "core/work_memory.hpp"
#include "plot/canvas/canvas.hpp"
#include "plot/data/cached.hpp"

namespace lightwell::plot {

/// A table with a colour for each of `count` classes, and the colormap's extremes.
///
/// The default colormap stands for a palette whose first colours are the same for any count. A
/// short table is taken in order, and then again from its start. A long one is spread evenly.
[[nodiscard]] Colormap class_colors(const Colormap& colormap, std::size_t count);

/// A `ClassPalette` as kernels see it.
struct ClassTable {
    const Pixel* colors;
    int count;

    /// `id` is not negative.
    [[nodiscard]] LIGHTWELL_PORTABLE Pixel operator[](int id) const {
        return colors[id < count ? id : id % count];
    }
};

/// A colour for every class, with a name or without. Those with one have their `class_colors`.
class ClassPalette {
public:
    /// Throws `too_large` for more than 65,536 names.
    ClassPalette(const Colormap& colormap, std::size_t names);

    [[nodiscard]] Pixel color(std::size_t id) const {
        return pack(colors_.colors()[id % colors_.colors().size()]);
    }
    [[nodiscard]] ClassTable table(const core::Queue& queue);

private:
    Colormap colors_;
    core::WorkMemory table_;
    Cached<core::CudaContext> table_is_in_;
};

}  // namespace lightwell::plot
