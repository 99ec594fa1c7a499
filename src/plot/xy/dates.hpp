#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include <lightwell/plot/axes_options.hpp>

// A date axis counts days since 1970-01-01 00:00 in the Gregorian calendar. It has no time zone.

namespace lightwell::plot {

using Moment = std::chrono::sys_time<std::chrono::microseconds>;

/// The nearest microsecond; nothing for NaN, or more than about 27,000 years from 1970.
[[nodiscard]] std::optional<Moment> moment_at(double days);
[[nodiscard]] double days_at(Moment moment);

/// A moment as the calendar and the clock give it.
struct DateParts {
    explicit DateParts(Moment moment);

    int year;
    int month;  ///< From 1, as is the day.
    int day;
    int hour;
    int minute;
    int second;
    int microsecond;
};

/// As in "2024-03-05 12:30", down to the unit that tells it from a date `step` days away. Without a
/// step, it ends at its last part that is not zero. A value that is no date is given as a number.
[[nodiscard]] std::string date_text(double days, std::optional<double> step = std::nullopt);

/// A coordinate for the cursor's read-out: `number` itself, or on a date axis the date that it is.
[[nodiscard]] std::string as_on_axis(std::string_view number, AxisScale scale);

}  // namespace lightwell::plot
