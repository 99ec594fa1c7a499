#include "plot/layers/scatter/point_inputs.hpp"

#include "core/array_layout.hpp"
#include "core/errors.hpp"

namespace lightwell::plot {
namespace {

/// An array of shape (N,), or (N, channels), as one row.
Input input_of(const ArrayView& view) {
    const std::int64_t channels = view.shape.rank() == 2 ? view.shape[1] : 1;
    return {{static_cast<const std::byte*>(view.data),
             view.dtype,
             {1, view.shape[0], channels},
             {0, view.strides[0], view.strides[1]}},
            core::Queue::of(view)};
}

Input one_for_each(const char* name, const ArrayView& array, std::int64_t count) {
    const ArrayView view = core::checked(array);
    if (view.shape != Dims{count}) {
        core::fail(ErrorKind::invalid_argument,
                   "there are {} points, so {} must have shape ({},), and it has {}", count, name,
                   count, to_string(view.shape));
    }
    return input_of(view);
}

}  // namespace

std::array<Input, 4> inputs_of(const Points& points) {
    const ArrayView x = core::checked(points.x);
    if (points.y ? x.shape.rank() != 1 : x.shape.rank() != 2 || x.shape[1] != 2) {
        core::fail(ErrorKind::invalid_argument,
                   "points need x and y of shape (N,), or one array of shape (N, 2), and {} has {}",
                   points.y ? "x" : "the array", to_string(x.shape));
    }
    const std::int64_t count = x.shape[0];
    std::array<Input, 4> inputs{input_of(x)};
    inputs[x_slot].operand.shape[2] = 1;
    inputs[y_slot] = points.y ? one_for_each("y", *points.y, count) : inputs[x_slot];
    if (!points.y && count > 0) {
        inputs[y_slot].operand.data += x.strides[1];
    }
    if (points.sizes) {
        inputs[size_slot] = one_for_each("sizes", *points.sizes, count);
    }
    if (points.values && points.colors) {
        core::fail(ErrorKind::invalid_argument, "points take values or colors, and not both");
    }
    if (points.values) {
        inputs[color_slot] = one_for_each("values", *points.values, count);
    }
    if (points.colors) {
        const ArrayView colors = core::checked(*points.colors);
        if (colors.shape != Dims{count, 3} && colors.shape != Dims{count, 4}) {
            core::fail(ErrorKind::invalid_argument,
                       "there are {0} points, so colors must have shape ({0}, 3) or ({0}, 4), and "
                       "it has {1}",
                       count, to_string(colors.shape));
        }
        inputs[color_slot] = input_of(colors);
    }
    return inputs;
}

}  // namespace lightwell::plot
