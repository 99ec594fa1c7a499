#include "plot/xy/dates.hpp"

#include <charconv>
#include <cmath>
#include <cstdint>

#include <fmt/format.h>

namespace lightwell::plot {
namespace {

constexpr double microseconds_a_day = 86400e6;

}  // namespace

std::optional<Moment> moment_at(double days) {
    // Well within the years that std::chrono knows, so that a tick may lie beyond the limits.
    constexpr double farthest = 1e7;
    if (!(std::abs(days) <= farthest)) {
        return std::nullopt;
    }
    const double whole = std::floor(days);
    return Moment(std::chrono::days(static_cast<std::int64_t>(whole)) +
                  std::chrono::microseconds(std::llround((days - whole) * microseconds_a_day)));
}

double days_at(Moment moment) {
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    return static_cast<double>(midnight.time_since_epoch().count()) +
           static_cast<double>((moment - midnight).count()) / microseconds_a_day;
}

DateParts::DateParts(Moment moment) {
    const auto midnight = std::chrono::floor<std::chrono::days>(moment);
    const std::chrono::year_month_day date(midnight);
    const std::chrono::hh_mm_ss time(moment - midnight);
    year = static_cast<int>(date.year());
    month = static_cast<int>(static_cast<unsigned>(date.month()));
    day = static_cast<int>(static_cast<unsigned>(date.day()));
    hour = static_cast<int>(time.hours().count());
    minute = static_cast<int>(time.minutes().count());
    second = static_cast<int>(time.seconds().count());
    microsecond = static_cast<int>(time.subseconds().count());
}

std::string date_text(double days, std::optional<double> step) {
    const std::optional<Moment> moment = moment_at(days);
    if (!moment) {
        return fmt::format("{}", days);
    }
    const DateParts parts(*moment);
    const auto needs_less_than = [&](std::int64_t microseconds) {
        return step ? std::abs(*step) * microseconds_a_day < static_cast<double>(microseconds)
                    : moment->time_since_epoch().count() % microseconds != 0;
    };
    std::string text = fmt::format("{:04}-{:02}-{:02}", parts.year, parts.month, parts.day);
    if (needs_less_than(86'400'000'000)) {
        text += fmt::format(" {:02}:{:02}", parts.hour, parts.minute);
    }
    if (needs_less_than(60'000'000)) {
        text += fmt::format(":{:02}", parts.second);
    }
    if (needs_less_than(1'000'000)) {
        text += fmt::format(".{:03}", parts.microsecond / 1000);
    }
    if (needs_less_than(1000)) {
        text += fmt::format("{:03}", parts.microsecond % 1000);
    }
    return text;
}

std::string as_on_axis(std::string_view number, AxisScale scale) {
    double days = 0;
    const bool is_date =
        scale == AxisScale::date &&
        std::from_chars(number.data(), number.data() + number.size(), days).ec == std::errc{};
    return is_date ? date_text(days) : std::string(number);
}

}  // namespace lightwell::plot
