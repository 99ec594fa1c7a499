#pragma once

#include <random>

#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/field.hpp"

// What the tests of points and lines share.

namespace lightwell::test {

using Values = std::vector<double>;

inline constexpr double huge = std::numeric_limits<double>::max();

/// A bare figure, by default with a pixel for each unit.
inline Figure sheet(Size size, std::optional<Interval> x = {}, std::optional<Interval> y = {}) {
    Figure figure({.size = size, .bare = true});
    figure.limits(x.value_or(Interval{0, 1.0 * size.width}),
                  y.value_or(Interval{0, 1.0 * size.height}));
    return figure;
}

template <class T = double>
Array column(const Values& values, Device device) {
    std::vector<T> elements(values.size());
    std::transform(values.begin(), values.end(), elements.begin(),
                   [](double value) { return static_cast<T>(value); });
    return array_of(elements, {values.size()}, device);
}

/// Values that float32 holds exactly.
inline Values random_values(int count, double low, double high, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> uniform(static_cast<float>(low),
                                                  static_cast<float>(high));
    Values values(count);
    std::generate(values.begin(), values.end(), [&] { return uniform(random); });
    return values;
}

/// Every pair of the values that upset arithmetic, and a few that do not.
inline std::pair<Values, Values> hostile_points() {
    const Values values{0, 7, -1e-320, 3e9, -3e9, 1e38, huge, -huge, 1e300, nan, infinity, 20};
    std::pair<Values, Values> points;
    for (std::size_t index = 0; index < values.size() * values.size(); ++index) {
        points.first.push_back(values[index % values.size()]);
        points.second.push_back(values[index * 5 / values.size() % values.size()]);
    }
    return points;
}

/// The pixel that holds a point of a `sheet`.
inline Color pixel(const Picture& picture, int x, int y) {
    return picture.at(x, picture.size.height - 1 - y);
}

inline double ink(const Picture& picture) {
    double total = 0;
    for (const Color color : picture.pixels) {
        total += color.alpha / 255.0;
    }
    return total;
}

/// Whether what `add` puts in the first of two panels leaves the second blank.
template <class Add>
testing::AssertionResult stays_in_its_panel(AxisScale scale, Interval limits, const Add& add) {
    Figure figure({.size = Size{37, 46}, .bare = true, .rows = 2});
    figure.limits(limits, limits);
    figure.set_scales(scale, scale);
    add(figure);
    const Picture picture = figure.render();
    const auto second = picture.pixels.begin() + std::ssize(picture.pixels) / 2;
    return std::all_of(second, picture.pixels.end(), [](Color color) { return color == clear; })
               ? testing::AssertionSuccess()
               : testing::AssertionFailure() << "it drew in the next panel";
}

}  // namespace lightwell::test
