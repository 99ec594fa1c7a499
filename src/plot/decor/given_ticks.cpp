#include "plot/decor/given_ticks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "core/errors.hpp"
#include "plot/xy/dates.hpp"

namespace lightwell::plot {
namespace {

/// With six digits, or as many more as tell it from a tick that is `gap` away.
std::string number_at_tick(double value, double gap) {
    const double size = std::abs(value);
    const auto digits_of = [](double whole) { return whole >= 1 ? std::log10(whole) + 1 : 0; };
    const double digits =
        std::max({6.0, size < 1e15 ? digits_of(size) : 0, digits_of(size / gap) + 2});
    return fmt::format("{}{:.{}g}", value < 0 ? "−" : "", size,
                       static_cast<int>(std::min(digits, 15.0)));
}

/// To the nearest other of the places, which are in order; infinite if there is none.
double gap_at(const std::vector<double>& places, double place) {
    const auto [first, past] = std::ranges::equal_range(places, place);
    constexpr double none = std::numeric_limits<double>::infinity();
    return std::min(first != places.begin() ? place - first[-1] : none,
                    past != places.end() ? *past - place : none);
}

}  // namespace

GivenTicks::GivenTicks(const std::vector<double>& at, std::vector<std::string> labels)
    : has_names_(!labels.empty()) {
    if (at.size() > most) {
        core::fail(ErrorKind::invalid_argument, "an axis takes up to {} ticks, and {} were given",
                   most, at.size());
    }
    if (has_names_ && labels.size() != at.size()) {
        core::fail(ErrorKind::invalid_argument, "there are {} labels for {} ticks", labels.size(),
                   at.size());
    }
    if (const auto bad = std::ranges::find_if(at, [](double each) { return !std::isfinite(each); });
        bad != at.end()) {
        core::fail(ErrorKind::invalid_argument, "a tick's place must be finite, and one is {}",
                   *bad);
    }
    std::vector<std::size_t> order(at.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return std::pair(at[index], index); });
    for (const std::size_t index : order) {
        places_.push_back(at[index]);
    }
    for (const std::size_t index : order) {
        labels_.push_back(has_names_ ? std::move(labels[index])
                                     : number_at_tick(at[index], gap_at(places_, at[index])));
        dates_.push_back(has_names_ ? "" : date_text(at[index]));
    }
}

}  // namespace lightwell::plot
