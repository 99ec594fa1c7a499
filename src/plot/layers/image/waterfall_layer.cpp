#include "plot/layers/image/waterfall_layer.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "plot/data/probe.hpp"
#include "plot/layers/image/shade.hpp"
#include "plot/xy/image_shape.hpp"

namespace lightwell::plot {
namespace {

void check_waterfall_size(std::int64_t window, std::int64_t width) {
    constexpr std::int64_t most_values = 1 << 28;
    if (window > most_values / width) {
        core::fail(ErrorKind::too_large,
                   "a window of {} rows of {} values is past the limit of 2^28 values", window,
                   width);
    }
}

}  // namespace

WaterfallLayer::WaterfallLayer(std::shared_ptr<SceneSync> sync, const WaterfallOptions& options)
    : Layer2d(std::move(sync), Keeping::snapshot),
      options_(options),
      colors_(options.colormap, options.vmin, options.vmax, options.nan_color,
              {options.norm, options.linear_width}) {
    if (options.window < 1) {
        core::fail(ErrorKind::invalid_argument, "a window has at least 1 row, not {}",
                   options.window);
    }
    check_waterfall_size(options.window, 1);
    if (!(options.step >= 1e-100 && options.step <= 1e100)) {
        core::fail(ErrorKind::invalid_argument,
                   "the step between rows must be from 1e-100 to 1e100, and it is {}",
                   options.step);
    }
    check_image_colors({}, image_options());
    (void)frame_of(options.window);
}

void WaterfallLayer::check_ends(std::optional<double> vmin, std::optional<double> vmax) const {
    check_range(vmin, vmax, options_.norm);
}

void WaterfallLayer::append(const ArrayView& rows) {
    const Appended given = Appended::of(rows);
    const int rank = rows.shape.rank();
    if (rank < 1 || rank > 2 || rows.shape[rank - 1] == 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a waterfall takes a row of shape (W,) or rows of shape (N, W), and this has {}",
                   to_string(rows.shape));
    }
    const std::int64_t width = rows.shape[rank - 1];
    feed_.append(given.input.queue, {}, [&](const core::Queue& queue, const History& past) {
        if (past.values.end() > 0 && width != past.values.width()) {
            core::fail(ErrorKind::invalid_argument,
                       "this waterfall's rows have {} values, and the array has shape {}",
                       past.values.width(), to_string(rows.shape));
        }
        check_waterfall_size(options_.window, width);
        const Tape tape = past.values.end() > 0
                              ? past.values
                              : Tape(kernel::value_dtype(rows.dtype), width, options_.window);
        return History{tape.extended(queue, given.rows(true))};
    });
}

void WaterfallLayer::release() {
    feed_.release();
    shown_.reset();
}

Tape WaterfallLayer::tape() const {
    const auto* history = source().state<History>();
    return history != nullptr ? history->values : Tape{};
}

FieldFrame WaterfallLayer::frame_of(std::int64_t count) const {
    const Tape rows = tape();
    const auto edge = [](std::int64_t index) { return static_cast<double>(index) - 0.5; };
    const Interval x =
        options_.extent.value_or(Interval{edge(0), edge(std::max<std::int64_t>(rows.width(), 1))});
    const double oldest = edge(rows.first()) * options_.step;
    const double newest = edge(rows.first() + count) * options_.step;
    const bool rises = options_.origin == Origin::lower;
    return {ImageExtent{x.from, x.to, rises ? oldest : newest, rises ? newest : oldest},
            options_.origin};
}

ImageOptions WaterfallLayer::image_options() const {
    return {.colormap = colors_.colormap(),
            .vmin = colors_.vmin(),
            .vmax = colors_.vmax(),
            .percentiles = options_.percentiles,
            .norm = options_.norm,
            .linear_width = options_.linear_width,
            .reduction = options_.reduction};
}

Extent WaterfallLayer::extent() const {
    // The whole window from the start, so that rows keep their height while it fills.
    const Extent field = frame_of(options_.window).extent({});
    return {
        .x = field.x, .y = field.y, .counts_x = !options_.extent, .counts_y = options_.step == 1};
}

void WaterfallLayer::check_scales(Scales scales) const {
    if (scales != Scales{}) {
        core::fail(ErrorKind::invalid_argument,
                   "a waterfall needs linear axes; for logarithmic colours, set its norm");
    }
}

void WaterfallLayer::aggregate(const Surface& surface) {
    const core::Queue& queue = surface.queue;
    const Tape rows = tape();
    if (rows.end() == 0) {
        shown_.reset();
        (void)colors_.reset_found_range(queue);
        return;
    }
    Shown& shown = shown_ ? *shown_ : shown_.emplace(sync());
    const std::uint64_t version = source().version();
    const ImageOptions options = image_options();
    shown.gathered.update(version,
                          [&] { shown.rows = shown.reader.read(queue, rows, rows.first()); });
    if (colors_.follows_data()) {
        shown.ranged.update(version, [&] {
            find_image_range(queue, shown.rows, options, shown.percentiles,
                             colors_.reset_found_range(queue));
        });
    }
    shown.placed = PlacedImage::within(
        viewport().area, shown.rows,
        in_pixels(frame_of(shown.rows.rows).edges(shown.rows), viewport()), options);
    if (const PlacedImage& placed = shown.placed; placed.reduces) {
        shown.reduced.update(
            {version, placed.x.cells, placed.y.cells, Shrinking::of(shown.rows, options)}, [&] {
                shown.reducer.run(queue, shown.rows, placed, options, {colors_.found_range()});
            });
    }
}

std::optional<ColorScale> WaterfallLayer::shade(const Surface& surface) {
    ColorScale scale = colors_.scale(surface.queue, tape().dtype(), surface.has_background);
    const bool is_shared = scale.found != colors_.found_range();
    if (!shown_ && !is_shared && !scale.has_vmin && !scale.has_vmax) {
        // With no range, the bar would have the colour of NaN until the first row.
        scale.has_vmin = scale.has_vmax = true;
        scale.vmin = options_.norm == Norm::log ? 0.1 : 0;
        scale.vmax = 1;
    }
    if (shown_ && !shown_->placed.rect.empty()) {
        const PlacedImage& placed = shown_->placed;
        const Painting painting{
            .raster = placed.reduces ? shown_->reducer.tile().values : shown_->rows,
            .x = placed.reduces ? placed.x.from_cells : placed.x.pixels,
            .y = placed.reduces ? placed.y.from_cells : placed.y.pixels,
            .canvas = surface.deep_canvas().part(placed.rect),
            .replaces = surface.is_blank || colors_.is_opaque(surface.has_background),
            .nan_color = colors_.nan_color(surface.has_background),
            .mask_color = colors_.mask_color()};
        plot::shade(surface.queue, FieldShading{painting, scale});
    }
    return scale;
}

std::string WaterfallLayer::probe(const core::Queue& queue, Point at) const {
    if (!shown_ || !shown_->gathered.holds(source().version())) {
        return {};
    }
    const Raster& rows = shown_->rows;
    const auto index = frame_of(rows.rows).element_at(rows, at);
    return index ? fmt::format("[{}, {}] = {}", tape().first() + index->row, index->column,
                               element_text(queue, rows, index->row, index->column))
                 : "";
}

}  // namespace lightwell::plot
