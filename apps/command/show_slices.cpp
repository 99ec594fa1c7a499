#include "show_slices.hpp"

#include <chrono>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/core.h>

#include <lightwell/core/error.hpp>

#include "report.hpp"

namespace lightwell::command {
namespace {

/// So that each move of a slider need not inflate it again, and an archive's CRC is checked.
bool is_small(const ArrayInfo& info) {
    constexpr double most_bytes = 64 << 20;
    return std::accumulate(info.shape.begin(), info.shape.end(),
                           static_cast<double>(size_of(info.dtype)),
                           std::multiplies<double>()) <= most_bytes;
}

}  // namespace

SliceShow::SliceShow(Figure figure, Source source, const Dims& start, std::string title)
    : figure_(std::move(figure)),
      source_(std::move(source)),
      title_(std::move(title)),
      is_held_whole_(is_small(source_.file.info(source_.key))),
      shown_(source_.stack.lengths()) {
    const Dims& lengths = source_.stack.lengths();
    for (int axis = 0; axis < lengths.rank(); ++axis) {
        const std::int64_t length = lengths[axis];
        const std::int64_t index = axis < start.rank() ? start[axis] : 0;
        if (index < -length || index >= length) {
            throw Error(ErrorKind::invalid_argument,
                        fmt::format("there is no slice {} along axis {}, whose length is {}", index,
                                    axis, length));
        }
        shown_[axis] = index < 0 ? index + length : index;
        sliders_.emplace_back();
        if (length > 1) {
            sliders_.back() =
                figure_.slider(fmt::format("axis {}", axis), 0, static_cast<double>(length - 1),
                               static_cast<double>(shown_[axis]), {.whole = true});
        }
    }
}

Dims SliceShow::chosen() const {
    Dims index = shown_;
    for (int axis = 0; axis < index.rank(); ++axis) {
        index[axis] = sliders_[axis] ? static_cast<std::int64_t>(sliders_[axis]->value()) : 0;
    }
    return index;
}

ArrayView SliceShow::frame_in(const Array& array, const Dims& index) const {
    return is_held_whole_ ? source_.stack.frame(array, index) : ArrayView(array);
}

void SliceShow::show_title() {
    if (!title_.empty()) {
        figure_.set_title(title_of_frame(title_, shown_));
    }
}

void SliceShow::show_first(const Plot& plot, Device device) {
    const auto& [file, key, stack] = source_;
    array_ = (is_held_whole_ ? file.read(key) : file.read_slice(shown_, key)).to(device);
    figure_.clear();
    update_ = plot.add_to(figure_, frame_in(*array_, shown_));
    show_title();
}

void SliceShow::show(const Dims& index) {
    Array array =
        is_held_whole_ ? *array_ : source_.file.read_slice(index, source_.key).to(array_->device());
    {
        // No frame has one slice under another's title. The last array is borrowed until the end.
        const Figure::Hold hold = figure_.hold();
        update_(frame_in(array, index));
        std::swap(*array_, array);
        shown_ = index;
        show_title();
    }
    if (figure_.is_paused()) {
        (void)figure_.render();  // A paused view takes new data only with that.
    }
}

void SliceShow::show_chosen() {
    const Dims index = chosen();
    try {
        if (index != shown_) {
            show(index);
        }
    } catch (const std::exception& error) {
        report(fmt::format("warning: {}", error.what()));
        // They must not name another frame than the one on show.
        for (int axis = 0; axis < shown_.rank(); ++axis) {
            if (sliders_[axis]) {
                sliders_[axis]->set_value(static_cast<double>(shown_[axis]));
            }
        }
    }
}

void SliceShow::follow_sliders() {
    follower_ = std::jthread([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            show_chosen();
            std::this_thread::sleep_for(std::chrono::milliseconds(8));
        }
    });
}

}  // namespace lightwell::command
