#pragma once

#include <array>

#include "kernel/elements.hpp"
#include "kernel/yuv.hpp"
#include "plot/data/raster.hpp"

// From a camera's samples to planes of red, green and blue. A thread makes a patch of pixels, which
// share their samples, and each of whose rows is one store.

namespace lightwell::plot {

inline constexpr int camera_patch_columns = 4;
inline constexpr int camera_patch_rows = 2;

template <class Sample>
struct alignas(camera_patch_columns * sizeof(Sample)) CameraRun {
    std::array<Sample, camera_patch_columns> samples;
};

/// By row and channel.
template <class Sample>
using CameraPatch = std::array<std::array<CameraRun<Sample>, 3>, camera_patch_rows>;

/// Planes with room for whole patches.
struct CameraTarget {
    std::array<std::byte*, 3> planes;
    std::int64_t row_stride;

    template <class Sample>
    LIGHTWELL_PORTABLE void store(std::int64_t x, std::int64_t y,
                                  const CameraPatch<Sample>& patch) const {
        for (int row = 0; row < camera_patch_rows; ++row) {
            for (int channel = 0; channel < 3; ++channel) {
                std::byte* line = planes[channel] + (y * camera_patch_rows + row) * row_stride;
                reinterpret_cast<CameraRun<Sample>*>(line)[x] = patch[row][channel];
            }
        }
    }
};

/// The samples of U or of V. Their rows come in pairs, as I420 folds two into a row of its array.
struct ChromaPlane {
    const std::byte* data;
    std::int64_t pair_stride;
    std::int64_t to_odd_row;
    std::int64_t column_stride;

    [[nodiscard]] LIGHTWELL_PORTABLE const std::byte* at(int row, int column) const {
        return data + (row >> 1) * pair_stride + (row & 1) * to_odd_row + column * column_stride;
    }
};

/// Each pixel takes the nearest chroma. White is the largest `Sample`.
template <class Sample>
struct ConvertYuv {
    Raster luma;
    ChromaPlane u;
    ChromaPlane v;
    int chroma_row_shift;  ///< 1 if two rows of pixels share their chroma, and else 0.
    kernel::YuvToRgb to_rgb;
    CameraTarget target;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        const auto load = [](const std::byte* address) {
            return static_cast<float>(kernel::load<Sample>(address));
        };
        const auto within = [](std::int64_t index, std::int64_t count) {
            const int last = static_cast<int>(count) - 1;
            return static_cast<int>(index) < last ? static_cast<int>(index) : last;
        };
        constexpr float white = Sample(~0U);
        CameraPatch<Sample> patch;
        for (int down = 0; down < camera_patch_rows; ++down) {
            const int row = within(y * camera_patch_rows + down, luma.rows);
            for (int pair = 0; pair < camera_patch_columns; pair += 2) {
                const int half = within(x * camera_patch_columns + pair, luma.columns) >> 1;
                const float its_u = load(u.at(row >> chroma_row_shift, half));
                const float its_v = load(v.at(row >> chroma_row_shift, half));
                for (int across = pair; across < pair + 2; ++across) {
                    const float its_y =
                        load(luma.at(row, within(x * camera_patch_columns + across, luma.columns)));
                    for (int channel = 0; channel < 3; ++channel) {
                        const float level = to_rgb(its_y, its_u, its_v, channel) * white;
                        // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative
                        patch[down][channel].samples[across] = static_cast<Sample>(level + 0.5F);
                    }
                }
            }
        }
        target.store(x, y, patch);
    }
};

/// A colour that a pixel lacks is the rounded mean of the nearest 2 or 4 samples that have it. The
/// target's first plane gets the colour that row 0 has beside green.
template <class Sample, bool StartsWithGreen>
struct Demosaic {
    Raster mosaic;
    CameraTarget target;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        std::array<std::array<int, camera_patch_columns + 2>, camera_patch_rows + 2> around;
        for (int row = 0; row < camera_patch_rows + 2; ++row) {
            for (int column = 0; column < camera_patch_columns + 2; ++column) {
                around[row][column] = kernel::load<Sample>(
                    mosaic.at(mirrored(y * camera_patch_rows + row - 1, mosaic.rows),
                              mirrored(x * camera_patch_columns + column - 1, mosaic.columns)));
            }
        }
        CameraPatch<Sample> patch;
        for (int row = 0; row < camera_patch_rows; ++row) {
            const auto& above = around[row];
            const auto& level = around[row + 1];
            const auto& below = around[row + 2];
            for (int at = 0; at < camera_patch_columns; ++at) {
                const int own = level[at + 1];
                const int beside = level[at] + level[at + 2];
                const int upright = above[at + 1] + below[at + 1];
                const int corners = above[at] + above[at + 2] + below[at] + below[at + 2];
                const bool is_green = ((row + at) % 2 == 0) == StartsWithGreen;
                const auto set = [&](int channel, int value) {
                    patch[row][channel].samples[at] = static_cast<Sample>(value);
                };
                const int rows_colour = row == 0 ? 0 : 2;
                set(rows_colour, is_green ? (beside + 1) >> 1 : own);
                set(1, is_green ? own : (beside + upright + 2) >> 2);
                set(2 - rows_colour, is_green ? (upright + 1) >> 1 : (corners + 2) >> 2);
            }
        }
        target.store(x, y, patch);
    }

private:
    /// The mirror image of the sample just past an edge has its colour. Those further out serve no
    /// pixel that is shown.
    LIGHTWELL_PORTABLE static int mirrored(std::int64_t index, std::int64_t count) {
        const auto at = static_cast<int>(index);
        return at < 0 ? 1 : at < static_cast<int>(count) ? at : static_cast<int>(count) - 2;
    }
};

}  // namespace lightwell::plot
