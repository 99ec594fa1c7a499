#pragma once

#include <cstdint>

#include <lightwell/io/array_file.hpp>

#include "plots.hpp"

namespace lightwell::command {

/// An array whose first axis is time.
class Stack {
public:
    /// Whether the array has an axis more than one picture of that kind can show.
    [[nodiscard]] static bool suits(const ArrayInfo& info, const PlotRequest& request);

    explicit Stack(const ArrayInfo& info);

    [[nodiscard]] std::int64_t frames() const { return info_.shape[axis_]; }
    [[nodiscard]] ArrayInfo frame_info() const;
    [[nodiscard]] ArrayView frame(ArrayView whole, std::int64_t index) const;

private:
    ArrayInfo info_;
    int axis_;
};

}  // namespace lightwell::command
