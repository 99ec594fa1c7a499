#include "plot/layers/image/shade.hpp"

#include <algorithm>
#include <array>

#include "kernel/for_each_prepared.hpp"
#include "plot/layers/image/shade_deep.hpp"
#include "plot/layers/image/shade_stretched.hpp"
#include "plot/reduce/load_run.hpp"

namespace lightwell::plot {
namespace {

constexpr int pixel_run = 1024;

template <Precision Working, class Value>
LIGHTWELL_VECTORIZED void find_indices(const Normalizer normalizer, const Value* __restrict values,
                                       int count, int* __restrict indices) {
    for (int at = 0; at < count; ++at) {
        indices[at] = normalizer.index<Working>(values[at]);
    }
}

template <class Value>
void find_indices(const Normalizer& normalizer, const Value* values, int count, int* indices) {
    if (!normalizer.spacing.is_linear()) {
        std::transform(values, values + count, indices,
                       [&](Value value) { return normalizer.index(value); });
    } else if (normalizer.precision == Precision::float16) {
        find_indices<Precision::float16>(normalizer, values, count, indices);
    } else if (normalizer.precision == Precision::float32) {
        find_indices<Precision::float32>(normalizer, values, count, indices);
    } else {
        find_indices<Precision::float64>(normalizer, values, count, indices);
    }
}

/// Shades pixels `begin` to `end` of a row whose pixels are no wider than its elements.
template <class Value>
void shade_run(const FieldShading& field, const Normalizer& normalizer, int y, int begin, int end) {
    const FieldShading local = field;
    const auto& [painting, scale] = local;
    const Raster& raster = painting.raster;
    const std::int64_t left = painting.x.nearest(begin);
    const std::int64_t right = painting.x.nearest(end - 1);
    const std::int64_t first = std::min(left, right);
    const auto count = static_cast<int>(std::abs(right - left)) + 1;

    std::array<Value, pixel_run> buffer;
    std::array<int, pixel_run> indices;
    const Value* values = values_of_run(raster.at(painting.y.nearest(y), first), raster.dtype,
                                        raster.column_stride, count, buffer.data());
    find_indices(normalizer, values, count, indices.data());

    if (painting.replaces && painting.opacity == 1 && !raster.is_masked &&
        right - left == end - 1 - begin) {
        Pixel* pixels = &painting.canvas.bytes.at(begin, y);
        for (int at = 0; at < count; ++at) {
            pixels[at] = scale.color(indices[at]);
        }
        return;
    }
    for (int x = begin; x < end; ++x) {
        local.put(x, y, indices[painting.x.nearest(x) - first]);
    }
}

template <class Value>
void shade_on_host(const FieldShading& field) {
    const Canvas& canvas = field.painting.canvas.bytes;
    const Normalizer normalizer = field.scale.normalizer();
    // A transposed raster is read in narrow tiles, whose cache lines last from row to row.
    const int width = reads_better_transposed(field.painting.raster) ? 64 : pixel_run;
    const int band = width == pixel_run ? 1 : 32;
    const auto shade_bands = [&](std::int64_t begin, std::int64_t end) {
        for (auto top = static_cast<int>(begin * band); top < end * band; top += band) {
            for (int x = 0; x < canvas.width; x += width) {
                for (int y = top; y < std::min(top + band, canvas.height); ++y) {
                    shade_run<Value>(field, normalizer, y, x, std::min(x + width, canvas.width));
                }
            }
        }
    };
    kernel::parallel_for(kernel::ceil_div(canvas.height, band), std::int64_t{band} * canvas.width,
                         shade_bands);
}

}  // namespace

void shade(const core::Queue& queue, const FieldShading& field, kernel::Bundle* bundle) {
    const Painting& painting = field.painting;
    const bool skips_elements = std::abs(painting.x.length()) > painting.x.count() * fixed_one;
    const kernel::Grid grid{painting.canvas.bytes.width, painting.canvas.bytes.height};
    const bool is_narrow = kernel::fits_float(painting.raster.dtype);
    if (painting.canvas.is_deep()) {
        kernel::for_each_prepared(queue, grid, ShadeDeepField{field});
    } else if (painting.interpolates()) {
        kernel::for_each_prepared(queue, grid, ShadeSmoothField{field});
    } else if (!queue.is_cuda() && !skips_elements) {
        (is_narrow ? shade_on_host<float> : shade_on_host<double>)(field);
    } else if (is_narrow) {
        kernel::for_each_bundled(queue, bundle, grid, ShadeField<float>{field});
    } else {
        kernel::for_each_bundled(queue, bundle, grid, ShadeField<double>{field});
    }
}

void shade(const core::Queue& queue, const ColorShading& colors, kernel::Bundle* bundle,
           const ColorRangeSource& range) {
    const DeepCanvas& canvas = colors.painting.canvas;
    const kernel::Grid grid{canvas.bytes.width, canvas.bytes.height};
    const bool is_stretched = range.found != nullptr && !(range.vmin && range.vmax);
    const auto run = [&]<class Shade>(const Shade& body) {
        if (is_stretched) {
            const Extremes<double> none;
            const Extremes<double> given{range.vmin.value_or(none.low),
                                         range.vmax.value_or(none.high)};
            kernel::for_each_prepared(queue, grid, ShadeStretched<Shade>{body, range.found, given});
        } else if constexpr (std::is_same_v<Shade, ShadeNarrowColors>) {
            kernel::for_each_bundled(queue, bundle, grid, body);
        } else {
            kernel::for_each(queue, grid, body);
        }
    };
    if (canvas.is_deep()) {
        run(ShadeDeepColors{colors});
    } else if (colors.painting.interpolates()) {
        run(ShadeColors<true>{colors});
    } else if (const ShadeBytes bytes{colors}; !is_stretched && bytes.is_possible()) {
        kernel::for_each_bundled(queue, bundle, grid, bytes);
    } else if (queue.is_cuda() && kernel::fits_float(colors.painting.raster.dtype)) {
        run(ShadeNarrowColors{colors});
    } else {
        run(ShadeColors<false>{colors});
    }
}

}  // namespace lightwell::plot
