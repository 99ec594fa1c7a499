#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "core/work_memory.hpp"
#include "kernel/for_each.hpp"
#include "kernel/portable.hpp"
#include "plot/canvas/geometry.hpp"

// Many small shapes, drawn in order with no atomics, so that every device gives the same bytes.
//
// The picture is cut into square cells. Each column of cells, and each row, has a bit for every
// shape whose bounds reach it, so a cell's shapes are the bits that its column and its row share.
// That takes the same memory however large the shapes are, and no count has to reach the host.

namespace lightwell::plot {

/// The pixels that a box between these edges meets. It is empty if one is NaN.
LIGHTWELL_PORTABLE Rect pixels_between(float left, float top, float right, float bottom) {
    if (!(left <= right && top <= bottom)) {
        return {};
    }
    const auto whole = [](float edge) { return static_cast<int>(fminf(fmaxf(edge, -1e8F), 1e8F)); };
    const int x = whole(floorf(left));
    const int y = whole(floorf(top));
    return {x, y, whole(ceilf(right)) - x, whole(ceilf(bottom)) - y};
}

/// The pixels of one column that a thread paints together, so that it reads a shape only once.
template <class Ink>
struct Strand {
    static constexpr int length = 4;
    static constexpr int step = 2;

    int x = 0;
    int top = 0;
    std::array<Ink, length> inks{};

    [[nodiscard]] LIGHTWELL_PORTABLE int y(int at) const { return top + at * step; }

    /// Calls `visit(at)` for each pixel.
    template <class Visit>
    LIGHTWELL_PORTABLE static void for_each(const Visit& visit) {
        // Written out, so that the inks stay in registers.
        static_assert(length == 4);
        visit(0);
        visit(1);
        visit(2);
        visit(3);
    }

    /// The same for those in the rows of `bounds`.
    template <class Visit>
    LIGHTWELL_PORTABLE void within(const Rect bounds, const Visit& visit) const {
        for_each([&](int at) {
            if (y(at) >= bounds.y && y(at) < bounds.bottom()) {
                visit(at);
            }
        });
    }
};

/// What the kernels of `ShapeTiles` see of it.
template <class Shape>
struct TiledShapes {
    static constexpr int cell = 32;
    /// The parts of a cell for which a shape is asked whether it `touches` them.
    static constexpr int tile_width = 16;
    static constexpr int tile_height = 8;
    static constexpr int tiles_in_cell = cell * cell / (tile_width * tile_height);

    Shape* shapes = nullptr;
    std::uint32_t* bits = nullptr;  ///< `words` for each column, and then for each row.
    int count = 0;
    int words = 0;
    Rect area{};
    int columns = 0;
    int rows = 0;

    /// Stores a shape, and returns the cells that it reaches, with rows counted after columns.
    template <class Maker>
    [[nodiscard]] LIGHTWELL_PORTABLE Rect place(const Maker& maker, int index) const {
        if (index >= count) {
            return {};
        }
        Shape shape = maker(index);
        const Rect bounds = shape.bounds.intersection(area);
        shape.bounds = bounds;
        shapes[index] = shape;
        if (bounds.empty()) {
            return {};
        }
        return {bounds.x / cell, columns + bounds.y / cell,
                (bounds.right() - 1) / cell - bounds.x / cell + 1,
                (bounds.bottom() - 1) / cell - bounds.y / cell + 1};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::uint32_t& word_of(int line, int word) const {
        return bits[std::int64_t{line} * words + word];
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::uint32_t in_cell(int column, int row, int word) const {
        return word_of(column, word) & word_of(columns + row, word);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static Rect tile_of(int column, int row, int tile) {
        constexpr int across = cell / tile_width;
        return {column * cell + tile % across * tile_width,
                row * cell + tile / across * tile_height, tile_width, tile_height};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static bool meets(const Shape& shape, const Rect& tile) {
        return !shape.bounds.intersection(tile).empty() && shape.touches(tile);
    }

    /// One of a tile's 32.
    template <class Ink>
    [[nodiscard]] LIGHTWELL_PORTABLE static Strand<Ink> strand_of(const Rect& tile, int lane) {
        static_assert(Strand<Ink>::step * tile_width == 32 &&
                      Strand<Ink>::step * Strand<Ink>::length == tile_height);
        return {.x = tile.x + lane % tile_width, .top = tile.y + lane / tile_width};
    }

    template <class Painter, class Ink>
    LIGHTWELL_PORTABLE static void add(const Painter& painter, Strand<Ink>& strand,
                                       const Shape& shape) {
        if (strand.x >= shape.bounds.x && strand.x < shape.bounds.right()) {
            painter.add(strand, shape);
        }
    }

    template <class Painter, class Ink>
    LIGHTWELL_PORTABLE void finish(const Painter& painter, const Strand<Ink>& strand) const {
        if (strand.x < area.width) {
            strand.within(area,
                          [&](int at) { painter.finish(strand.inks[at], strand.x, strand.y(at)); });
        }
    }
};

// Defined in shape_tiles.cuh, whose macros build them in a .cu file.
template <class Shape, class Maker>
void cuda_sort_shapes(const core::Queue& queue, const TiledShapes<Shape>& tiled,
                      const Maker& maker);
template <class Shape, class Painter>
void cuda_paint_shapes(const core::Queue& queue, const TiledShapes<Shape>& tiled,
                       const Painter& painter);

/// Shapes on a device, sorted by where they lie. Pixels count from the picture's top left corner.
///
/// A `Shape` is a plain struct with `Rect bounds`, which is empty if it is not drawn, and
/// `bool touches(const Rect& tile) const`, which may rule out a tile within those. Makers and
/// painters are plain structs as for `kernel::for_each`. Nothing here waits.
template <class Shape>
class ShapeTiles {
public:
    /// Keeps `maker(index)` for each index below `count`, which is at most 2^30.
    template <class Maker>
    void sort(const core::Queue& queue, int width, int height, std::int64_t count,
              const Maker& maker) {
        tiled_ = {};
        if (count == 0) {
            return;
        }
        Tiled tiled{.count = static_cast<int>(count),
                    .words = kernel::ceil_div(static_cast<int>(count), 32),
                    .area = {0, 0, width, height},
                    .columns = kernel::ceil_div(width, Tiled::cell),
                    .rows = kernel::ceil_div(height, Tiled::cell)};
        // With room to spare, so that a changing count seldom costs an allocation.
        const auto room = std::int64_t{std::bit_ceil(std::max(8U, unsigned(tiled.words)))};
        const std::int64_t shape_bytes = room * 32 * std::int64_t{sizeof(Shape)};
        memory_.reserve(queue, shape_bytes + room * 4 * (tiled.columns + tiled.rows));
        tiled.shapes = memory_.as<Shape>();
        tiled.bits = reinterpret_cast<std::uint32_t*>(memory_.data() + shape_bytes);
#if LIGHTWELL_WITH_CUDA
        if (queue.is_cuda()) {
            cuda_sort_shapes(queue, tiled, maker);
            tiled_ = tiled;
            return;
        }
#endif
        kernel::parallel_for(tiled.words, 1024, [&](std::int64_t begin, std::int64_t end) {
            for (auto word = static_cast<int>(begin); word < end; ++word) {
                sort_word(tiled, maker, word);
            }
        });
        tiled_ = tiled;
    }

    /// Each pixel starts with a `Painter::Ink{}`. `painter.add(strand, shape)` is called in order
    /// for the shapes that reach a strand's column, and inks the pixels `within` the shape's
    /// bounds. Then comes `painter.finish(ink, x, y)`. Pixels with no shape may be left out. The
    /// queue is on the device that sorted.
    template <class Painter>
    void paint([[maybe_unused]] const core::Queue& queue, const Painter& painter) const {
        if (tiled_.count == 0) {
            return;
        }
#if LIGHTWELL_WITH_CUDA
        if (queue.is_cuda()) {
            cuda_paint_shapes(queue, tiled_, painter);
            return;
        }
#endif
        kernel::parallel_for(std::int64_t{tiled_.columns} * tiled_.rows, Tiled::cell * Tiled::cell,
                             [&](std::int64_t begin, std::int64_t end) {
                                 for (auto at = static_cast<int>(begin); at < end; ++at) {
                                     paint_cell(painter, at % tiled_.columns, at / tiled_.columns);
                                 }
                             });
    }

    /// As they were last sorted, on that device, with their bounds cut to the picture.
    [[nodiscard]] const Shape* shapes() const {
        return tiled_.shapes;
    }
    [[nodiscard]] int count() const {
        return tiled_.count;
    }

private:
    using Tiled = TiledShapes<Shape>;

    template <class Maker>
    static void sort_word(const Tiled& tiled, const Maker& maker, int word) {
        for (int line = 0; line < tiled.columns + tiled.rows; ++line) {
            tiled.word_of(line, word) = 0;
        }
        for (int bit = 0; bit < 32; ++bit) {
            const Rect cells = tiled.place(maker, word * 32 + bit);
            for (int line = cells.x; line < cells.right(); ++line) {
                tiled.word_of(line, word) |= 1U << bit;
            }
            for (int line = cells.y; line < cells.bottom(); ++line) {
                tiled.word_of(line, word) |= 1U << bit;
            }
        }
    }

    template <class Painter>
    void paint_cell(const Painter& painter, int column, int row) const {
        using Ink = typename Painter::Ink;
        std::array<std::array<Strand<Ink>, 32>, Tiled::tiles_in_cell> strands;
        std::array<bool, Tiled::tiles_in_cell> is_inked{};
        for (int word = 0; word < tiled_.words; ++word) {
            for (auto bits = tiled_.in_cell(column, row, word); bits != 0; bits &= bits - 1) {
                const Shape& shape = tiled_.shapes[word * 32 + std::countr_zero(bits)];
                for (int at = 0; at < Tiled::tiles_in_cell; ++at) {
                    if (const Rect tile = Tiled::tile_of(column, row, at);
                        Tiled::meets(shape, tile)) {
                        for (int lane = 0; lane < 32; ++lane) {
                            if (!is_inked[at]) {
                                strands[at][lane] = Tiled::template strand_of<Ink>(tile, lane);
                            }
                            Tiled::add(painter, strands[at][lane], shape);
                        }
                        is_inked[at] = true;
                    }
                }
            }
        }
        for (int at = 0; at < Tiled::tiles_in_cell; ++at) {
            for (int lane = 0; is_inked[at] && lane < 32; ++lane) {
                tiled_.finish(painter, strands[at][lane]);
            }
        }
    }

    core::WorkMemory memory_;
    Tiled tiled_;
};

}  // namespace lightwell::plot
