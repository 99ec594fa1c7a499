#include "plot/decor/given_ticks.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/errors.hpp"
#include "plot/xy/dates.hpp"

namespace lightwell::plot {
namespace {

/// What float32 holds exactly has the digits of that, so that its 0.1 is not 0.100000001.
std::string number_at_tick(double value) {
    const double size = std::abs(value);
    const bool is_float = size < 1e7 && static_cast<float>(size) == size;
    return (value < 0 ? "−" : "") +
           (is_float ? fmt::format("{}", static_cast<float>(size)) : fmt::format("{:.13g}", size));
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
        labels_.push_back(has_names_ ? std::move(labels[index]) : number_at_tick(at[index]));
        dates_.push_back(has_names_ ? "" : date_text(at[index]));
    }
}

}  // namespace lightwell::plot
