#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lightwell/io/array_file.hpp>
#include <lightwell/view/axes.hpp>

namespace lightwell::command {

enum class Kind : std::uint8_t { image, line, scatter, histogram, direction, complex };

/// How the user asked for an array to be drawn.
struct PlotRequest {
    /// An option on the command line that only some kinds have a use for.
    struct Restriction {
        std::string option;
        std::vector<Kind> kinds;
    };

    std::optional<Kind> kind;
    ImageOptions image{.copy = false};  ///< Its colours serve a scatter plot too.
    HistogramOptions histogram{.copy = false};
    std::optional<bool> density;
    std::vector<Restriction> restrictions;
};

/// One way to draw arrays of one type and shape.
class Plot {
public:
    /// Guesses the kind if none was asked for. Throws `invalid_argument` for an option or a shape
    /// that does not suit it.
    Plot(PlotRequest request, const ArrayInfo& info);

    /// The axes borrow the array.
    void add_to(Axes& axes, ArrayView array) const;

    /// Adds an array that repeats one element. With it, a figure and its window can fail for every
    /// reason but memory before the real one is loaded.
    void add_stand_in_to(Axes& axes) const;

private:
    /// With the parts of complex elements last, and points in rows.
    [[nodiscard]] ArrayView arranged(ArrayView array) const;
    void add_arranged(Axes& axes, const ArrayView& array) const;
    void add_scatter(Axes& axes, const ArrayView& points) const;

    PlotRequest request_;
    ArrayInfo info_;
    Kind kind_;
};

}  // namespace lightwell::command
