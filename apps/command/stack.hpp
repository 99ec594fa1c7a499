#pragma once

#include <cstdint>
#include <string>

#include <lightwell/io/array_file.hpp>

#include "plots.hpp"

namespace lightwell::command {

/// An array of pictures, which its first axes count.
class Stack {
public:
    /// How many axes one picture has no place for.
    [[nodiscard]] static int further_axes(const ArrayInfo& info, const PlotRequest& request);
    /// The same for a video, where a first axis is more likely time than channels.
    [[nodiscard]] static int axes_of_time(const ArrayInfo& info, const PlotRequest& request);

    Stack(const ArrayInfo& info, int axes);

    /// Of those axes.
    [[nodiscard]] const Dims& lengths() const { return lengths_; }
    [[nodiscard]] std::int64_t frames() const;
    /// The index of a frame, with the last axis the fastest.
    [[nodiscard]] Dims index_of(std::int64_t frame) const;

    [[nodiscard]] ArrayInfo frame_info() const;
    [[nodiscard]] ArrayView frame(ArrayView whole, const Dims& index) const;

private:
    [[nodiscard]] Dims without_its_axes(const Dims& dims) const;

    ArrayInfo info_;
    int first_axis_;
    Dims lengths_;
};

/// As in "run.npy [3, 7]".
[[nodiscard]] std::string title_of_frame(const std::string& name, const Dims& index);

}  // namespace lightwell::command
