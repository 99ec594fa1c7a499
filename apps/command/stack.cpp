#include "stack.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "options/further_axes.hpp"

namespace lightwell::command {

int Stack::further_axes(const ArrayInfo& info, const PlotRequest& request) {
    const auto& image = std::get<ImageOptions>(request.of_kinds);
    if (const int all = info.shape.rank(); image.format && all > 0) {
        // A camera's frame has at most 2 channels.
        return std::max(all - (info.shape[all - 1] <= 2 ? 3 : 2), 0);
    }
    // Any kind of image that has components has three axes.
    const bool has_components = image.kind != ImageKind::automatic;
    const int rank = info.shape.rank() - (info.is_complex ? 1 : 0);
    return options::further_axes(Dims(std::span(info.shape.begin(), rank)), info.is_complex,
                                 request.kind,
                                 has_components ? ChannelAxis::last : image.channel_axis);
}

int Stack::axes_of_time(const ArrayInfo& info, const PlotRequest& request) {
    if (std::get<ImageOptions>(request.of_kinds).format) {
        return further_axes(info, request);
    }
    const int rank = info.shape.rank() - (info.is_complex ? 1 : 0);
    const Kind kind = request.kind.value_or(Kind::image);
    const bool may_be_colors = rank == 3 && !info.is_complex && kind == Kind::image;
    const bool is_stack = may_be_colors ? !request.gives_any({"channel_axis", "channel_order"}) &&
                                              info.shape[2] != 3 && info.shape[2] != 4
                                        : rank > most_axes(kind, info.is_complex);
    return std::max(further_axes(info, request), is_stack ? 1 : 0);
}

Stack::Stack(const ArrayInfo& info, int axes)
    : info_(info),
      first_axis_(info.is_complex && info.order == Order::fortran ? 1 : 0),
      lengths_(std::span(info.shape.begin() + first_axis_, axes)) {}

std::int64_t Stack::frames() const {
    return std::accumulate(lengths_.begin(), lengths_.end(), std::int64_t{1}, std::multiplies());
}

Dims Stack::index_of(std::int64_t frame) const {
    Dims index = lengths_;
    for (int axis = index.rank() - 1; axis >= 0; --axis) {
        index[axis] = frame % lengths_[axis];
        frame /= lengths_[axis];
    }
    return index;
}

Dims Stack::without_its_axes(const Dims& dims) const {
    std::vector<std::int64_t> rest(dims.begin(), dims.end());
    rest.erase(rest.begin() + first_axis_, rest.begin() + first_axis_ + lengths_.rank());
    return Dims(rest);
}

ArrayInfo Stack::frame_info() const {
    ArrayInfo info = info_;
    info.shape = without_its_axes(info.shape);
    return info;
}

ArrayView Stack::frame(ArrayView whole, const Dims& index) const {
    whole.data = static_cast<const std::byte*>(whole.data) +
                 std::inner_product(index.begin(), index.end(), whole.strides.begin() + first_axis_,
                                    std::int64_t{0});
    whole.shape = without_its_axes(whole.shape);
    whole.strides = without_its_axes(whole.strides);
    return whole;
}

std::string title_of_frame(const std::string& name, const Dims& index) {
    return fmt::format("{} [{}]", name, fmt::join(index.begin(), index.end(), ", "));
}

}  // namespace lightwell::command
