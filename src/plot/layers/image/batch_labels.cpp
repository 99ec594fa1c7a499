#include "plot/layers/image/batch_labels.hpp"

#include <algorithm>
#include <array>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/memory.hpp"

namespace lightwell::plot {
namespace {

std::string name_of_class(ClassNumber number, const std::vector<std::string>& classes) {
    return number.is_index_of(classes.size())
               ? classes[number.magnitude]
               : fmt::format("{}{}", number.is_negative ? "-" : "", number.magnitude);
}

}  // namespace

Input label_input(const ImageLabels& labels, std::int64_t images) {
    Input input;
    if (const auto* texts = std::get_if<std::vector<std::string>>(&labels)) {
        if (std::ssize(*texts) != images) {
            core::fail(ErrorKind::invalid_argument, "a batch of {} images has {} labels", images,
                       texts->size());
        }
        input.operand.note = std::make_shared<const std::vector<std::string>>(*texts);
    } else if (const auto* numbers = std::get_if<ArrayView>(&labels)) {
        const ArrayView view = core::checked(*numbers);
        if (view.shape != Dims{images} && view.shape != Dims{images, 1}) {
            core::fail(ErrorKind::invalid_argument,
                       "a batch of {0} images needs labels of shape ({0},), and these are {1}",
                       images, to_string(view.shape));
        }
        if (images > 0 && kernel::is_floating_dtype(view.dtype)) {
            core::fail(ErrorKind::invalid_argument,
                       "labels are texts or integers, and these are {}", to_string(view.dtype));
        }
        input = {
            {static_cast<const std::byte*>(view.data), view.dtype, {images}, {view.strides[0]}},
            core::Queue::of(view)};
    }
    return input;
}

std::vector<std::string> name_each(const Operand& numbers,
                                   const std::vector<std::string>& classes) {
    const Raster row = raster_of(numbers);
    std::vector<std::string> texts;
    texts.reserve(row.columns);
    for (std::int64_t image = 0; image < row.columns; ++image) {
        texts.push_back(name_of_class(ClassNumber::at(row.at(0, image), row.dtype), classes));
    }
    return texts;
}

std::string fetch_label(const core::Queue& queue, const Operand& labels,
                        const std::vector<std::string>& classes, std::int64_t image) {
    std::string text;
    if (const LabelTexts texts = texts_of(labels)) {
        text = (*texts)[image];
    } else if (!labels.empty()) {
        std::array<std::byte, 8> bytes{};
        core::download(queue, bytes.data(), raster_of(labels).at(0, image), size_of(labels.dtype));
        text = name_of_class(ClassNumber::at(bytes.data(), labels.dtype), classes);
    }
    std::ranges::replace(text, '\n', ' ');
    return text;
}

}  // namespace lightwell::plot
