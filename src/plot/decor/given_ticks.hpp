#pragma once

#include <string>
#include <vector>

#include <lightwell/plot/axes_options.hpp>

namespace lightwell::plot {

/// The ticks that a user has chosen for an axis.
class GivenTicks {
public:
    static constexpr std::size_t most = 4096;

    /// Throws `invalid_argument` unless the places are finite and at most `most`, and the labels
    /// are none or as many.
    GivenTicks(const std::vector<double>& at, std::vector<std::string> labels);

    /// In ascending order.
    [[nodiscard]] const std::vector<double>& places() const { return places_; }
    [[nodiscard]] bool has_names() const { return has_names_; }
    /// Its name, or else its place as a number or a date.
    [[nodiscard]] const std::string& label(std::size_t index, AxisScale scale) const {
        return scale == AxisScale::date && !has_names_ ? dates_[index] : labels_[index];
    }

private:
    std::vector<double> places_;
    bool has_names_;
    std::vector<std::string> labels_;
    std::vector<std::string> dates_;
};

}  // namespace lightwell::plot
