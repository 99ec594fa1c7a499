#include "plot/decor/date_ticks.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include <fmt/format.h>

namespace lightwell::plot {
namespace {

template <class... Values>
void append_to(DateLabel& label, fmt::format_string<Values...> format, Values&&... values) {
    char* const end = label.bytes.data() + label.length;
    const auto written = fmt::format_to_n(end, label.bytes.size() - label.length, format,
                                          std::forward<Values>(values)...);
    label.length += static_cast<std::size_t>(written.out - end);
}

std::string_view month_name(int month) {
    constexpr std::string_view names = "JanFebMarAprMayJunJulAugSepOctNovDec";
    return names.substr(3 * static_cast<std::size_t>(month - 1), 3);
}

/// The largest multiple of `step` that is at most `value`.
std::int64_t multiple_below(std::int64_t value, std::int64_t step) {
    return value - (value % step + step) % step;
}

/// `months` counts from January of the year 0.
Moment start_of_month(std::int64_t months) {
    const std::chrono::year_month month =
        std::chrono::year(0) / std::chrono::January + std::chrono::months(months);
    return std::chrono::sys_days(month / 1);
}

/// The parts of a date that are larger than what its label in this unit gives.
DateLabel context_of(Moment moment, DateTicks::Unit unit) {
    const DateParts parts(moment);
    DateLabel text;
    if (unit < DateTicks::Unit::day) {
        append_to(text, "{:04}-{:02}-{:02}", parts.year, parts.month, parts.day);
    } else if (unit < DateTicks::Unit::year) {
        append_to(text, "{}", parts.year);
    }
    if (unit == DateTicks::Unit::microsecond) {
        append_to(text, " {:02}:{:02}:{:02}", parts.hour, parts.minute, parts.second);
    }
    return text;
}

}  // namespace

struct DateTicks::Step {
    Unit unit;
    std::int64_t count;

    /// Each divides the next larger unit, whose boundaries so get ticks. The shortest is first.
    static const auto& all() {
        static constexpr auto steps = [] {
            std::array<Step, 55> list{};
            std::size_t size = 0;
            const auto add = [&](Unit of, std::initializer_list<std::int64_t> counts) {
                for (const std::int64_t each : counts) {
                    list.at(size++) = {of, each};
                }
            };
            for (std::int64_t power = 1; power < 1'000'000; power *= 10) {
                add(Unit::microsecond, {power, 2 * power, 5 * power});
            }
            add(Unit::second, {1, 2, 5, 10, 15, 30});
            add(Unit::minute, {1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720});
            add(Unit::day, {1, 2, 3, 7, 14});
            add(Unit::month, {1, 2, 3, 6});
            add(Unit::year, {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000});
            return list;
        }();
        return steps;
    }

    /// On average.
    [[nodiscard]] std::chrono::microseconds length() const {
        constexpr std::array<std::chrono::microseconds, 6> units{
            std::chrono::microseconds(1), std::chrono::seconds(1), std::chrono::minutes(1),
            std::chrono::days(1),         std::chrono::months(1),  std::chrono::years(1)};
        return units[static_cast<std::size_t>(unit)] * count;
    }

    /// The first tick that is later than a moment.
    [[nodiscard]] Moment after(Moment moment) const {
        if (unit < Unit::day) {
            const std::int64_t last =
                multiple_below(moment.time_since_epoch().count(), length().count());
            return Moment(std::chrono::microseconds(last) + length());
        }
        const DateParts parts(moment);
        const std::int64_t month = std::int64_t{12} * parts.year + parts.month - 1;
        if (unit == Unit::day) {
            // They start afresh each month, whose last gap is the longer one.
            const std::chrono::days step(count);
            const Moment next = start_of_month(month) + step * ((parts.day - 1) / count + 1);
            const Moment next_month = start_of_month(month + 1);
            return next + step <= next_month ? next : next_month;
        }
        const std::int64_t months = unit == Unit::year ? 12 * count : count;
        return start_of_month(multiple_below(month, months) + months);
    }
};

DateTicks::DateTicks(Moment low, Moment high, const Step& step) : unit_(step.unit) {
    // A limit that misses a boundary only by rounding still gets that tick.
    const std::chrono::microseconds slack = step.length() / 10'000;
    for (Moment tick = step.after(low - slack - std::chrono::microseconds(1));
         tick <= high + slack && std::cmp_less(count_, moments_.size()); tick = step.after(tick)) {
        moments_[count_++] = tick;
    }
    if (unit_ == Unit::microsecond) {
        decimals_ = step.count < 1000 ? 6 : 3;
    }
}

std::optional<DateTicks> DateTicks::within(double low, double high, int most) {
    const std::optional<Moment> from = moment_at(low);
    const std::optional<Moment> to = moment_at(high);
    if (!from || !to) {
        return std::nullopt;
    }
    const auto& steps = Step::all();
    const auto step = std::ranges::find_if(
        steps, [&](const Step& each) { return each.length() * (most - 1) >= *to - *from; });
    if (step == steps.end()) {
        return std::nullopt;
    }
    DateTicks ticks(*from, *to, *step);
    // One tick gives no scale, and two a poor one.
    if (ticks.count_ < 3 && step != steps.begin()) {
        const DateTicks finer(*from, *to, *(step - 1));
        ticks = ticks.count_ < 2 || finer.count_ <= most + 1 ? finer : ticks;
    }
    return ticks.count_ < 2 ? std::nullopt : std::optional(ticks);
}

DateLabel DateTicks::label(int index) const {
    const DateParts parts(moments_[index]);
    const bool is_midnight = parts.hour == 0 && parts.minute == 0 && parts.second == 0;
    DateLabel label;
    if (parts.microsecond != 0) {
        append_to(label, ".{:0{}}", parts.microsecond / (decimals_ == 3 ? 1000 : 1), decimals_);
    } else if (unit_ == Unit::microsecond || (unit_ == Unit::second && !is_midnight)) {
        append_to(label, "{:02}:{:02}:{:02}", parts.hour, parts.minute, parts.second);
    } else if (!is_midnight) {
        append_to(label, "{:02}:{:02}", parts.hour, parts.minute);
    } else if (unit_ <= Unit::day) {
        append_to(label, "{} {}", month_name(parts.month), parts.day);
    } else if (parts.month != 1) {
        append_to(label, "{}", month_name(parts.month));
    } else {
        append_to(label, "{}", parts.year);
    }
    return label;
}

DateLabel DateTicks::short_note() const {
    return context_of(moments_[0], unit_);
}

DateLabel DateTicks::note() const {
    DateLabel note = short_note();
    const DateLabel last = context_of(moments_[count_ - 1], unit_);
    if (std::string_view(note) != std::string_view(last)) {
        append_to(note, " – {}", std::string_view(last));
    }
    return note;
}

}  // namespace lightwell::plot
