#include "plot/data/slicing.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "plot/data/snapshot.hpp"

namespace lightwell::plot {
namespace {

thread_local std::vector<const WholeArray*> whole_arrays;

using AxisNumbers = std::span<const std::int64_t>;

AxisNumbers numbers_of(const Dims& dims) {
    return {dims.begin(), dims.end()};
}

Dims joined_axes(AxisNumbers outer, AxisNumbers inner) {
    std::array<std::int64_t, 2 * Dims::max_rank> all{};
    const auto end = std::ranges::copy(inner, std::ranges::copy(outer, all.begin()).out).out;
    return Dims(AxisNumbers(all.begin(), end));
}

/// With so many further axes, a raster has no room for its one channel.
bool drops_channel(const FurtherAxes& axes) {
    return axes.count == FurtherAxes::most;
}

}  // namespace

WholeArray::WholeArray(std::shared_ptr<const FurtherAxes> axes, const ArrayView& array)
    : axes_(std::move(axes)), array_(core::checked(array)), first_slice_(array_) {
    const int count = axes_->count;
    if (array_.shape.rank() <= count) {
        core::fail(ErrorKind::invalid_argument,
                   "sliders take the first {} of an array's axes, so the shape {} leaves none to "
                   "show",
                   count, to_string(array_.shape));
    }
    if (std::ranges::count(numbers_of(array_.shape).first(count), 0) > 0) {
        core::fail(ErrorKind::invalid_argument, "an array of shape {} has no slice to show",
                   to_string(array_.shape));
    }
    first_slice_.shape = Dims(numbers_of(array_.shape).subspan(count));
    first_slice_.strides = Dims(numbers_of(array_.strides).subspan(count));
    whole_arrays.push_back(this);
}

WholeArray::~WholeArray() {
    std::erase(whole_arrays, this);
}

const WholeArray* WholeArray::around(const Operand& operand) {
    const WholeArray* found = nullptr;
    for (const WholeArray* whole : whole_arrays) {
        const core::ByteRange range = core::byte_range(whole->first_slice_);
        const std::intptr_t offset = reinterpret_cast<std::intptr_t>(operand.data) -
                                     reinterpret_cast<std::intptr_t>(whole->first_slice_.data);
        // Arrays may be interleaved, and then each is known by its first element.
        if (offset == 0 || (found == nullptr && offset >= range.begin && offset < range.end)) {
            found = whole;
        }
    }
    return operand.shape.rank() > 0 ? found : nullptr;
}

std::vector<Input> Slicing::widen(std::span<const Input> inputs, bool are_first,
                                  bool keeps_only_picture) {
    for (const Input& input : inputs) {
        const WholeArray* whole = WholeArray::around(input.operand);
        if (whole == nullptr || whole->axes_ == axes_) {
            continue;
        }
        if (keeps_only_picture) {
            core::fail(ErrorKind::invalid_argument,
                       "a layer that keeps only its picture has no other slice for a slider to "
                       "show; let it copy or borrow the array");
        }
        if (!are_first || is_active()) {
            core::fail(
                ErrorKind::invalid_argument,
                "a layer follows the sliders that its first arrays came from, and no others");
        }
        axes_ = whole->axes_;
        position_ = axes_->position();
    }
    if (!is_active()) {
        return {};
    }
    std::vector<Input> wholes(inputs.begin(), inputs.end());
    for (auto& [operand, queue] : wholes) {
        const int rank = operand.shape.rank();
        if (rank == 0) {
            continue;
        }
        const WholeArray* whole = WholeArray::around(operand);
        const int kept = drops_channel(*axes_) && rank == 3 && operand.shape[2] == 1 ? 2 : rank;
        const auto widened = [&](const Dims& outer, const Dims& inner) {
            return joined_axes(numbers_of(outer).first(axes_->count),
                               numbers_of(inner).first(kept));
        };
        operand.shape =
            widened(whole ? whole->array_.shape : Dims{1, 1, 1, 1, 1, 1}, operand.shape);
        operand.strides =
            widened(whole ? whole->array_.strides : Dims{0, 0, 0, 0, 0, 0}, operand.strides);
    }
    return wholes;
}

bool Slicing::allows_copy(std::span<const Input> inputs) const {
    constexpr std::int64_t most_bytes = 1 << 28;
    return !is_active() || Snapshot::bytes_for(inputs) <= most_bytes;
}

bool Slicing::follow() {
    if (!is_active()) {
        return false;
    }
    const Dims wanted = axes_->position();
    return std::exchange(position_, wanted) != wanted;
}

std::span<const Operand> Slicing::narrow(std::span<const Operand> wholes) const {
    if (!is_active()) {
        return wholes;
    }
    const int count = axes_->count;
    slices_.assign(wholes.begin(), wholes.end());
    for (Operand& operand : slices_) {
        if (operand.shape.rank() == 0) {
            continue;
        }
        for (int axis = 0; axis < count && !operand.empty(); ++axis) {
            operand.data +=
                std::min(position_[axis], operand.shape[axis] - 1) * operand.strides[axis];
        }
        const bool lacks_channel = drops_channel(*axes_) && operand.shape.rank() == Dims::max_rank;
        operand.shape = joined_axes(numbers_of(operand.shape).subspan(count),
                                    numbers_of(lacks_channel ? Dims{1} : Dims{}));
        operand.strides = joined_axes(numbers_of(operand.strides).subspan(count),
                                      numbers_of(lacks_channel ? Dims{0} : Dims{}));
    }
    return slices_;
}

}  // namespace lightwell::plot
