#pragma once

#include <string>

#include <lightwell/view/controls.hpp>

namespace lightwell::view {

/// The values that a slider takes, and where each lies on its track, which runs from 0 to 1.
struct SliderRange {
    double low = 0;
    double high = 1;
    SliderOptions options{};

    /// These throw `invalid_argument`, which tells of the slider `name`.
    void check(const std::string& name) const;
    void check_value(const std::string& name, double value) const;

    [[nodiscard]] double place_of(double value) const;
    /// It is rounded, so that `text_of` gives it exactly. A place beyond an end counts as that end.
    [[nodiscard]] double value_at(double place) const;
    /// A step is 1 on a linear slider of whole numbers, and else a hundredth of the track.
    [[nodiscard]] double stepped(double value, int steps) const;
    [[nodiscard]] std::string text_of(double value) const;

private:
    [[nodiscard]] int digits() const;
};

}  // namespace lightwell::view
