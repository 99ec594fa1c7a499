#pragma once

#include "kernel/launch.cuh"
#include "plot/xy/shape_tiles.hpp"

namespace lightwell::plot {

inline constexpr unsigned all_shape_lanes = 0xFFFFFFFFU;
inline constexpr int shape_sorting_threads = 64;

/// A warp makes 32 shapes, and votes on their word for each column and row.
template <class Shape, class Maker>
__global__ void __launch_bounds__(shape_sorting_threads)
    sort_shapes_kernel(const __grid_constant__ TiledShapes<Shape> tiled,
                       const __grid_constant__ Maker maker) {
    const auto index = static_cast<int>(blockIdx.x * shape_sorting_threads + threadIdx.x);
    if (index / 32 >= tiled.words) {
        return;
    }
    const Rect cells = tiled.place(maker, index);
    const int lines = tiled.columns + tiled.rows;
    const int lane = index % 32;
    // Each lane keeps one of 32 words, so that no vote waits for a store.
    for (int first = 0; first < lines; first += 32) {
        unsigned own = 0;
#pragma unroll 8
        for (int at = 0; at < 32; ++at) {
            const int line = first + at;
            const unsigned word =
                __ballot_sync(all_shape_lanes, (line >= cells.x && line < cells.right()) ||
                                                   (line >= cells.y && line < cells.bottom()));
            own = at == lane ? word : own;
        }
        if (first + lane < lines) {
            tiled.word_of(first + lane, index / 32) = own;
        }
    }
}

/// A block takes a cell, and a warp a tile. Its lanes each sift one word of shapes, and then all
/// draw what is left, each on its strand.
template <class Shape, class Painter>
__global__ void __launch_bounds__(32 * TiledShapes<Shape>::tiles_in_cell)
    paint_shapes_kernel(const __grid_constant__ TiledShapes<Shape> tiled,
                        const __grid_constant__ Painter painter) {
    using Tiled = TiledShapes<Shape>;
    const auto lane = static_cast<int>(threadIdx.x);
    const auto column = static_cast<int>(blockIdx.x);
    const auto row = static_cast<int>(blockIdx.y);
    const Rect tile = Tiled::tile_of(column, row, static_cast<int>(threadIdx.y));

    auto strand = Tiled::template strand_of<typename Painter::Ink>(tile, lane);
    bool is_inked = false;
    for (int first = 0; first < tiled.words; first += 32) {
        const int word = first + lane;
        unsigned kept = 0;
        for (unsigned bits = word < tiled.words ? tiled.in_cell(column, row, word) : 0; bits != 0;
             bits &= bits - 1) {
            const int bit = __ffs(bits) - 1;
            kept |= Tiled::meets(tiled.shapes[word * 32 + bit], tile) ? 1U << bit : 0;
        }
        for (unsigned lanes = __ballot_sync(all_shape_lanes, kept != 0); lanes != 0;
             lanes &= lanes - 1) {
            const int from = __ffs(lanes) - 1;
            is_inked = true;
            for (unsigned bits = __shfl_sync(all_shape_lanes, kept, from); bits != 0;
                 bits &= bits - 1) {
                Tiled::add(painter, strand, tiled.shapes[(first + from) * 32 + __ffs(bits) - 1]);
            }
        }
    }
    if (is_inked) {
        tiled.finish(painter, strand);
    }
}

template <class Shape, class Maker>
void cuda_sort_shapes(const core::Queue& queue, const TiledShapes<Shape>& tiled,
                      const Maker& maker) {
    const auto blocks = static_cast<unsigned>(kernel::ceil_div(tiled.count, shape_sorting_threads));
    kernel::launch<sort_shapes_kernel<Shape, Maker>>(queue, blocks, dim3(shape_sorting_threads),
                                                     tiled, maker);
}

template <class Shape, class Painter>
void cuda_paint_shapes(const core::Queue& queue, const TiledShapes<Shape>& tiled,
                       const Painter& painter) {
    kernel::launch<paint_shapes_kernel<Shape, Painter>>(
        queue, dim3(static_cast<unsigned>(tiled.columns), static_cast<unsigned>(tiled.rows)),
        dim3(32, TiledShapes<Shape>::tiles_in_cell), tiled, painter);
}

}  // namespace lightwell::plot

/// Builds `ShapeTiles<Shape>::sort` of a maker for CUDA. Use it at global scope.
#define LIGHTWELL_CUDA_SHAPE_MAKER(Shape, ...)                                     \
    template void lightwell::plot::cuda_sort_shapes<Shape, __VA_ARGS__>(           \
        const lightwell::core::Queue&, const lightwell::plot::TiledShapes<Shape>&, \
        const __VA_ARGS__&)

/// The same for `paint` of a painter.
#define LIGHTWELL_CUDA_SHAPE_PAINTER(Shape, ...)                                   \
    template void lightwell::plot::cuda_paint_shapes<Shape, __VA_ARGS__>(          \
        const lightwell::core::Queue&, const lightwell::plot::TiledShapes<Shape>&, \
        const __VA_ARGS__&)
