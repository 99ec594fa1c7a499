#include "plots.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include <lightwell/core/error.hpp>

namespace lightwell::command {
namespace {

/// With fewer rows, two columns are more likely a small matrix than points.
constexpr std::int64_t fewest_points = 32;
/// With more points, markers hide each other.
constexpr std::int64_t most_markers = 100000;

const char* name_of(Kind kind) {
    constexpr std::array names{"image", "line", "scatter", "histogram", "direction", "complex"};
    return names.at(static_cast<std::size_t>(kind));
}

[[noreturn]] void refuse(const std::string& reason) {
    throw Error(ErrorKind::invalid_argument, reason);
}

Kind guess(const ArrayInfo& info) {
    const Dims& shape = info.shape;
    if (info.is_complex) {
        return shape.rank() == 2 ? Kind::line : Kind::complex;
    }
    if (shape.rank() == 2 && shape[1] == 2 && shape[0] >= fewest_points) {
        return Kind::scatter;
    }
    return shape.rank() == 1 ? Kind::line : Kind::image;
}

void check_complex(const ArrayInfo& info, Kind kind) {
    const int rank = info.shape.rank() - 1;
    if (kind == Kind::histogram || kind == Kind::direction) {
        refuse(fmt::format("--kind {} needs real numbers, and these are complex", name_of(kind)));
    }
    if (const int needed = kind == Kind::complex ? 2 : 1; rank != needed) {
        refuse(fmt::format(
            "complex numbers make an image in 2 dimensions, and a line or a scatter plot in 1; "
            "these have {}",
            rank));
    }
}

void move_first_axis_last(ArrayView& array) {
    for (int axis = 1; axis < array.shape.rank(); ++axis) {
        std::swap(array.shape[axis - 1], array.shape[axis]);
        std::swap(array.strides[axis - 1], array.strides[axis]);
    }
}

}  // namespace

Plot::Plot(PlotRequest request, const ArrayInfo& info)
    : request_(std::move(request)), info_(info), kind_(request_.kind.value_or(guess(info))) {
    if (info.is_complex) {
        kind_ = kind_ == Kind::image ? Kind::complex : kind_;
        check_complex(info, kind_);
        request_.image.channel_axis = ChannelAxis::last;
    }
    for (const auto& [option, kinds] : request_.restrictions) {
        if (std::find(kinds.begin(), kinds.end(), kind_) == kinds.end()) {
            refuse(fmt::format("{} does not apply to --kind {}{}", option, name_of(kind_),
                               request_.kind ? "" : ", which was guessed from the array"));
        }
    }
    if (kind_ == Kind::direction || kind_ == Kind::complex) {
        request_.image.kind = kind_ == Kind::complex ? ImageKind::complex : ImageKind::direction;
    }
    request_.histogram.density = request_.density.value_or(false);
    if (kind_ != Kind::scatter) {
        return;
    }
    const Dims shape = arranged({nullptr, info.dtype, info.shape, info.shape}).shape;
    if (shape.rank() != 2 || (shape[1] != 2 && shape[1] != 3)) {
        refuse(
            "a scatter plot needs x, y and perhaps a value, in 2 or 3 columns or rows, and the "
            "shape is " +
            to_string(info.shape));
    }
    // Of the options that a scatter plot takes, all the others are about colours.
    const bool asks_for_colors =
        std::any_of(request_.restrictions.begin(), request_.restrictions.end(),
                    [](const auto& each) { return each.option != "--density"; });
    if (!request_.density) {
        request_.density = shape[1] == 2 && (shape[0] > most_markers || asks_for_colors);
    }
}

ArrayView Plot::arranged(ArrayView array) const {
    const Dims& shape = array.shape;
    const bool has_points_in_columns =
        kind_ == Kind::scatter && shape.rank() == 2 && shape[1] != 2 && shape[1] != 3;
    if (info_.is_complex ? info_.order == Order::fortran : has_points_in_columns) {
        move_first_axis_last(array);
    }
    return array;
}

void Plot::add_to(Axes& axes, ArrayView array) const {
    add_arranged(axes, arranged(array));
}

void Plot::add_stand_in_to(Axes& axes) const {
    static const std::uint64_t element = 0;
    ArrayView array = arranged({&element, info_.dtype, info_.shape, info_.shape});
    for (int axis = 0; axis < array.shape.rank(); ++axis) {
        array.strides[axis] = 0;
    }
    // Unlike an image, these would take their time over every repeat.
    if ((kind_ == Kind::line || kind_ == Kind::scatter) &&
        (array.shape.rank() == 1 || array.shape.rank() == 2)) {
        array.shape[0] = std::min<std::int64_t>(array.shape[0], 1);
    }
    add_arranged(axes, array);
}

void Plot::add_arranged(Axes& axes, const ArrayView& array) const {
    if (kind_ == Kind::line) {
        LineOptions options{.copy = false};
        if (info_.is_complex) {
            options.labels = {"real", "imaginary"};
        }
        axes.line(array, options);
    } else if (kind_ == Kind::scatter) {
        add_scatter(axes, array);
    } else if (kind_ == Kind::histogram) {
        axes.histogram(array, request_.histogram);
    } else {
        axes.image(array, request_.image);
    }
}

void Plot::add_scatter(Axes& axes, const ArrayView& points) const {
    const auto column = [&](int index) {
        const std::int64_t offset = points.shape[0] > 0 ? index * points.strides[1] : 0;
        return ArrayView{static_cast<const std::byte*>(points.data) + offset, points.dtype,
                         Dims{points.shape[0]}, Dims{points.strides[0]}, points.stream};
    };
    const bool is_density = request_.density.value_or(false);
    const bool has_values = points.shape[1] == 3 && !is_density;
    const ImageOptions& colors = request_.image;
    axes.scatter(Points{.x = column(0),
                        .y = column(1),
                        .values = has_values ? std::optional(column(2)) : std::nullopt},
                 {.mode = is_density ? ScatterMode::density : ScatterMode::markers,
                  .size = 4,
                  .colormap = colors.colormap,
                  .vmin = colors.vmin,
                  .vmax = colors.vmax,
                  .norm = colors.norm,
                  .linear_width = colors.linear_width,
                  .copy = false});
}

}  // namespace lightwell::command
