#include "plot/decor/axis_marks.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "plot/decor/date_ticks.hpp"
#include "plot/decor/scale_ticks.hpp"

namespace lightwell::plot {
namespace {

constexpr int longest_label = 6;

/// A label in UTF-8, without an allocation.
class LabelText {
public:
    explicit LabelText(const Label& label) {
        for (const char letter : label.view()) {
            const char32_t character = drawn_characters[label_characters.find(letter)];
            const int followers = character < 0x80 ? 0 : (character < 0x800 ? 1 : 2);
            const unsigned lead = std::array{0x00U, 0xC0U, 0xE0U}[followers];
            bytes_[length_++] = static_cast<char>(lead | character >> 6 * followers);
            for (int shift = 6 * followers - 6; shift >= 0; shift -= 6) {
                bytes_[length_++] = static_cast<char>(0x80U | (character >> shift & 0x3FU));
            }
        }
    }
    explicit LabelText(const DateLabel& label) : length_(label.length) {
        std::ranges::copy(label.bytes, bytes_.begin());
    }
    operator std::string_view() const { return {bytes_.data(), length_}; }

private:
    std::array<char, 3 * Label::capacity> bytes_{};
    std::size_t length_ = 0;
};

/// Dates on a date axis, as far as the calendar goes; else numbers.
class AxisTicks {
public:
    AxisTicks(Interval limits, AxisScale scale, int wanted, bool counts) {
        const auto [low, high] = std::minmax(limits.from, limits.to);
        const int most = std::clamp(wanted, 4, 11);
        if (scale == AxisScale::date) {
            dates_ = DateTicks::within(low, high, most);
        }
        if (!dates_) {
            const Spacing spacing{scale == AxisScale::log ? Norm::log : Norm::linear};
            numbers_ = ScaleTicks::within(low, high, spacing, {most, longest_label, counts});
        }
    }

    [[nodiscard]] bool marks_every_decade() const { return numbers_.marks_every_decade(); }
    [[nodiscard]] int count() const { return dates_ ? dates_->count() : numbers_.count(); }
    [[nodiscard]] double value(int index) const {
        return dates_ ? dates_->value(index) : numbers_.value(index);
    }
    [[nodiscard]] LabelText label(int index) const {
        return dates_ ? LabelText(dates_->label(index)) : LabelText(numbers_.label(index));
    }
    /// A shorter one if there is such, and it would be wider than `room`.
    [[nodiscard]] LabelText note(MarkList& marks, const Style& style, double room) const {
        if (!dates_) {
            return LabelText(numbers_.note());
        }
        const DateLabel whole = dates_->note();
        const bool fits = marks.text_width(whole, style.label_size()) <= room;
        return LabelText(fits ? whole : dates_->short_note());
    }

private:
    std::optional<DateTicks> dates_;
    ScaleTicks numbers_;
};

/// Calls `visit(value)` for the unlabelled ticks of a log axis.
template <class Visit>
void for_each_minor_tick(const AxisTicks& ticks, Interval limits, Visit visit) {
    const auto [low, high] = std::minmax(limits.from, limits.to);
    if (!ticks.marks_every_decade()) {
        return;
    }
    for (int exponent = decimal::exponent_of(low); exponent <= decimal::exponent_of(high);
         ++exponent) {
        for (int units = 2; units < 10; ++units) {
            if (const double value = decimal::scale(units, exponent); value > low && value < high) {
                visit(value);
            }
        }
    }
}

/// The first pixel of a line centred on `position`; at the axes' ends, that of their border.
int line_at(double position, int thickness, int begin, int end) {
    const double first = position < begin + 0.25
                             ? begin - thickness
                             : (position > end - 0.25 ? end : position - thickness / 2.0);
    return static_cast<int>(std::lround(first));
}

}  // namespace

int tick_label_room(MarkList& marks, const Style& style) {
    return static_cast<int>(std::ceil(marks.text_width("−000000", style.label_size())));
}

void add_x_axis(MarkList& marks, const Style& style, const Viewport& viewport,
                AxisCaption caption) {
    const Rect& axes = viewport.area;
    const int line = style.line();
    const int baseline = axes.bottom() + style.label_distance() + line +
                         marks.font().digit_height(style.label_size());
    const auto add_tick = [&](double value, int length) {
        const int x = line_at(viewport.pixel_x(value), line, axes.x, axes.right());
        marks.rectangle({x, axes.bottom() + line, line, length}, style.ink());
        return x + line / 2.0;
    };

    const int least_gap = style.pixels(viewport.scales.x == AxisScale::date ? 72 : 60);
    const AxisTicks ticks(viewport.limits.x, viewport.scales.x, 1 + axes.width / least_gap,
                          caption.counts);
    for_each_minor_tick(ticks, viewport.limits.x,
                        [&](double value) { add_tick(value, style.tick_length() / 2); });
    std::optional<std::pair<double, double>> last_label;
    for (int index = 0; index < ticks.count(); ++index) {
        const double centre = add_tick(ticks.value(index), style.tick_length());
        const LabelText label = ticks.label(index);
        const double half = marks.text_width(label, style.label_size()) / 2 + style.gap();
        // On narrow axes a label gives way to the one before it.
        if (!last_label || std::abs(centre - last_label->first) >= half + last_label->second) {
            marks.text(label, centre, baseline, {style.label_size(), style.ink(), 0.5});
            last_label = {centre, half};
        }
    }

    const int second_line = baseline + style.gap() * 2 + style.caption_size();
    const LabelText note =
        ticks.note(marks, style, caption.text.empty() ? axes.width : axes.width / 2);
    marks.text(note, axes.right(), second_line, {style.label_size(), style.ink(), 1});
    const double note_width = marks.text_width(note, style.label_size());
    const double room = axes.width - (note_width > 0 ? note_width + style.margin() : 0);
    const double half = std::min(marks.text_width(caption.text, style.caption_size()), room) / 2;
    if (half > 0) {
        marks.text(caption.text, axes.x + std::min(axes.width / 2.0, room - half), second_line,
                   {style.caption_size(), style.ink(), 0.5, room});
    }
}

void add_y_axis(MarkList& marks, const Style& style, const Viewport& viewport,
                AxisCaption caption) {
    const Rect& axes = viewport.area;
    const int line = style.line();
    const int digit_height = marks.font().digit_height(style.label_size());
    const auto add_tick = [&](double value, int length) {
        const int y = line_at(viewport.pixel_y(value), line, axes.y, axes.bottom());
        marks.rectangle({axes.x - line - length, y, length, line}, style.ink());
        return y;
    };

    const AxisTicks ticks(viewport.limits.y, viewport.scales.y, 1 + axes.height / style.pixels(40),
                          caption.counts);
    for_each_minor_tick(ticks, viewport.limits.y,
                        [&](double value) { add_tick(value, style.tick_length() / 2); });
    std::optional<int> last_label;
    double widest = 0;
    for (int index = 0; index < ticks.count(); ++index) {
        const int y = add_tick(ticks.value(index), style.tick_length());
        const LabelText label = ticks.label(index);
        if (!last_label || std::abs(y - *last_label) > style.label_size()) {
            marks.text(label, axes.x - style.label_distance(), y + (line + digit_height + 1) / 2,
                       {style.label_size(), style.ink(), 1});
            widest = std::max(widest, marks.text_width(label, style.label_size()));
            last_label = y;
        }
    }
    marks.text(ticks.note(marks, style, axes.width), axes.x, axes.y - style.pixels(7),
               {style.label_size(), style.ink()});
    marks.upright_text(
        caption.text, axes.x - style.label_distance() - static_cast<int>(widest) - style.pixels(10),
        axes.y + axes.height / 2.0, {style.caption_size(), style.ink(), 0.5, double(axes.height)});
}

}  // namespace lightwell::plot
