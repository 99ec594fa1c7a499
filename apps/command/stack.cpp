#include "stack.hpp"

#include <vector>

namespace lightwell::command {
namespace {

Dims without(const Dims& dims, int axis) {
    std::vector<std::int64_t> rest(dims.begin(), dims.end());
    rest.erase(rest.begin() + axis);
    return Dims(rest);
}

}  // namespace

bool Stack::suits(const ArrayInfo& info, const PlotRequest& request) {
    const int rank = info.shape.rank() - (info.is_complex ? 1 : 0);
    const Kind kind = request.kind.value_or(Kind::image);
    if (rank != 3 || info.is_complex || kind != Kind::image) {
        return rank > most_axes(kind, info.is_complex);
    }
    const bool names_channels = request.gives_any({"channel_axis", "channel_order"});
    return !names_channels && info.shape[2] != 3 && info.shape[2] != 4;
}

Stack::Stack(const ArrayInfo& info)
    : info_(info), axis_(info.is_complex && info.order == Order::fortran ? 1 : 0) {}

ArrayInfo Stack::frame_info() const {
    ArrayInfo info = info_;
    info.shape = without(info.shape, axis_);
    return info;
}

ArrayView Stack::frame(ArrayView whole, std::int64_t index) const {
    whole.data = static_cast<const std::byte*>(whole.data) + index * whole.strides[axis_];
    whole.shape = without(whole.shape, axis_);
    whole.strides = without(whole.strides, axis_);
    return whole;
}

}  // namespace lightwell::command
