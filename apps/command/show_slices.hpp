#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <lightwell/view/figure.hpp>

#include "stack.hpp"

namespace lightwell::command {

/// Shows the frame of a stack that sliders choose, and reads only that one of a large file.
class SliceShow {
public:
    struct Source {
        const ArrayFile& file;
        std::optional<std::string> key;
        Stack stack;
    };

    /// Adds the sliders, and reads nothing yet. `start` may lack its last axes, and counts from the
    /// end where it is negative. Unless `title` is empty, the figure gets it with the index.
    /// Throws `invalid_argument` if the stack has no such frame.
    SliceShow(Figure figure, Source source, const Dims& start, std::string title);

    /// Reads that frame, and shows it in place of what the figure had. `plot` must outlive it.
    void show_first(const Plot& plot, Device device);

    /// From now on, a thread of its own shows what the sliders choose.
    void follow_sliders();

private:
    [[nodiscard]] Dims chosen() const;
    [[nodiscard]] ArrayView frame_in(const Array& array, const Dims& index) const;
    void show_title();
    void show(const Dims& index);
    /// A frame that cannot be read gets a warning, and the last one stays.
    void show_chosen();

    Figure figure_;
    Source source_;
    std::string title_;
    std::vector<std::optional<Slider>> sliders_;  ///< An axis of one frame has none.
    bool is_held_whole_;
    /// The figure borrows it: all of a small stack, or else the frame on show.
    std::optional<Array> array_;
    Dims shown_;
    Plot::Update update_;
    std::jthread follower_;
};

}  // namespace lightwell::command
