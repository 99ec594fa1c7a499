#include "view/figure/slider_range.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/errors.hpp"

namespace lightwell::view {
namespace {

/// The power of ten at or below a positive number.
double decade_of(double number) {
    return std::floor(std::log10(number));
}

double decades_between(double from, double to) {
    return std::log10(std::abs(to)) - std::log10(std::abs(from));
}

/// That of the step which cuts a linear track into 200 to 2,000 parts.
double decade_of_step(double span) {
    return std::floor(std::log10(span) - std::log10(200.0) + 1e-9);
}

}  // namespace

void SliderRange::check(const std::string& name) const {
    const auto require = [&](bool holds, const char* what) {
        if (!holds) {
            core::fail(ErrorKind::invalid_argument, "the slider {} runs from {} to {}, {}",
                       core::quote(name), low, high, what);
        }
    };
    const auto is_countable = [](double end) {
        return end == std::floor(end) && std::abs(end) < 0x1p53;
    };
    require(std::isfinite(high - low), "and its range must be finite");
    require(low < high, "which is an empty range; low must be below high");
    require(!options.log || low > 0 || high < 0, "and a log slider cannot reach or cross zero");
    require(!options.whole || (is_countable(low) && is_countable(high)),
            "and a slider of whole numbers needs whole ends that are below 2^53 in size");
}

void SliderRange::check_value(const std::string& name, double value) const {
    if (!(value >= low && value <= high) || (options.whole && value != std::floor(value))) {
        core::fail(ErrorKind::invalid_argument,
                   "the slider {} takes {}numbers from {} to {}, not {}", core::quote(name),
                   options.whole ? "whole " : "", low, high, value);
    }
}

double SliderRange::place_of(double value) const {
    const double place = options.log ? decades_between(low, value) / decades_between(low, high)
                                     : (value - low) / (high - low);
    return place > 0 ? std::min(place, 1.0) : 0;
}

int SliderRange::digits() const {
    const double needed = options.log
                              ? 3 - decade_of(std::abs(decades_between(low, high)))
                              : decade_of(std::max(-low, high)) - decade_of_step(high - low) + 1;
    return static_cast<int>(std::clamp(needed, 3.0, 17.0));
}

double SliderRange::value_at(double place) const {
    if (!(place > 0 && place < 1)) {
        return place > 0 ? high : low;
    }
    double value = std::lerp(low, high, place);
    if (options.log) {
        const double power = std::log10(std::abs(low)) + place * decades_between(low, high);
        value = std::copysign(std::pow(10.0, power), low);
    } else if (const double step = std::pow(10.0, decade_of_step(high - low)); step > 0) {
        value = options.whole ? value : std::round(value / step) * step;
    }
    const std::string text = text_of(value);
    (void)std::from_chars(text.data(), text.data() + text.size(), value);
    // Adding zero leaves no negative zero.
    return std::clamp(value, low, high) + 0.0;
}

double SliderRange::stepped(double value, int steps) const {
    constexpr double steps_on_track = 100;
    const double moved = value_at(place_of(value) + steps / steps_on_track);
    const bool counts = options.whole && (!options.log || moved == value);
    return counts ? std::clamp(value + steps, low, high) : moved;
}

std::string SliderRange::text_of(double value) const {
    return options.whole ? fmt::format("{:.0f}", value) : fmt::format("{:.{}g}", value, digits());
}

}  // namespace lightwell::view
