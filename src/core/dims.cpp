#include <lightwell/core/dims.hpp>

#include <algorithm>

#include "core/errors.hpp"

namespace lightwell {

Dims::Dims(std::span<const std::int64_t> values) {
    if (values.size() > max_rank) {
        core::fail(ErrorKind::too_large, "the array has {} dimensions, and the limit is {}",
                   values.size(), max_rank);
    }
    std::copy(values.begin(), values.end(), values_.begin());
    rank_ = static_cast<int>(values.size());
}

std::string to_string(const Dims& dims) {
    std::string text = "(";
    for (int axis = 0; axis < dims.rank(); ++axis) {
        text += (axis == 0 ? "" : ", ") + std::to_string(dims[axis]);
    }
    return text + (dims.rank() == 1 ? ",)" : ")");
}

}  // namespace lightwell
