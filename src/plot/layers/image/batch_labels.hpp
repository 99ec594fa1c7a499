#pragma once

#include <string>

#include <lightwell/plot/images_options.hpp>

#include "plot/xy/cell_labels.hpp"

// A batch's labels are its layer's second operand, so that they show with its images and no others.
// That is an array of class numbers, or an empty one whose note holds the texts.

namespace lightwell::plot {

/// Throws `invalid_argument` unless there are none, or one for each image.
[[nodiscard]] Input label_input(const ImageLabels& labels, std::int64_t images);

/// The texts that class numbers on the host stand for.
[[nodiscard]] std::vector<std::string> name_each(const Operand& numbers,
                                                 const std::vector<std::string>& classes);

/// Null unless the labels are texts.
[[nodiscard]] inline LabelTexts texts_of(const Operand& labels) {
    return std::static_pointer_cast<const std::vector<std::string>>(labels.note);
}

/// One image's label in one line; empty if it has none. It downloads a class number.
[[nodiscard]] std::string fetch_label(const core::Queue& queue, const Operand& labels,
                                      const std::vector<std::string>& classes, std::int64_t image);

}  // namespace lightwell::plot
