#pragma once

#include <memory>
#include <string>
#include <vector>

#include <lightwell/view/figure.hpp>

namespace lightwell {

/// Sliders for the first axes of an array, which choose the slice of it that a layer shows:
///
///     Slices slices(figure, {"time", "depth"});
///     Image image = figure.image(slices.of(volumes));
///     image.update(slices.of(volumes));
///
/// The layer copies or borrows the whole array, and a frame reads only the slice. So the sliders
/// need nothing of your program. Copies are the same sliders, and several layers may share them.
class Slices {
    struct State;

public:
    /// An array on its way to a layer. Pass it in the statement that makes it: once it has gone,
    /// the view that it gave is only the first slice.
    class Whole {
    public:
        ~Whole();
        Whole(const Whole&) = delete;
        Whole& operator=(const Whole&) = delete;

        /// The first slice, which stands for them all.
        operator ArrayView() const;

    private:
        friend class Slices;
        struct Offer;
        explicit Whole(std::unique_ptr<Offer> offer);

        std::unique_ptr<Offer> offer_;
    };

    /// Adds a slider for each of 1 to 6 names. One shows while its axis is longer than 1.
    /// Throws what `Figure::slider` does.
    Slices(const Figure& figure, const std::vector<std::string>& names);

    /// Once a layer has taken the result, the sliders cover this array's axes, and stay where they
    /// are if they can. Throws `invalid_argument` if the array has no slice.
    ///
    /// A layer throws `invalid_argument` for it if it is `picture_only`, or if its first arrays did
    /// not come from these sliders.
    [[nodiscard]] Whole of(const ArrayView& array) const;

    /// Throws `invalid_argument` if that axis has none.
    [[nodiscard]] Slider slider(int axis) const;

private:
    std::shared_ptr<const State> state_;
};

}  // namespace lightwell
