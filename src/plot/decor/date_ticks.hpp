#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "plot/xy/dates.hpp"

namespace lightwell::plot {

/// UTF-8, without an allocation.
struct DateLabel {
    std::array<char, 56> bytes{};
    std::size_t length = 0;

    operator std::string_view() const { return {bytes.data(), length}; }
};

/// Ticks on the boundaries of the calendar and the clock. A label is no wider than a number's, and
/// the note has the rest of the date.
class DateTicks {
public:
    enum class Unit : std::uint8_t { microsecond, second, minute, day, month, year };

    /// About `most` ticks, which is from 4 to 11, between two days in order. Nothing if the limits
    /// are beyond the calendar, or have no two microseconds between them.
    [[nodiscard]] static std::optional<DateTicks> within(double low, double high, int most);

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] double value(int index) const { return days_at(moments_[index]); }
    /// A tick that starts a larger unit names that: "Mar 5" stands between "18:00" and "06:00".
    [[nodiscard]] DateLabel label(int index) const;
    /// What the first tick's label leaves out, and the same of the last if that differs.
    [[nodiscard]] DateLabel note() const;
    /// Only the first of those.
    [[nodiscard]] DateLabel short_note() const;

private:
    struct Step;

    DateTicks(Moment low, Moment high, const Step& step);

    Unit unit_;
    int decimals_ = 0;  ///< Of a second.
    int count_ = 0;
    std::array<Moment, 16> moments_{};
};

}  // namespace lightwell::plot
