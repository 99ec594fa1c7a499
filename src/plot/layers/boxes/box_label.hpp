#pragma once

#include <cmath>
#include <cstdint>

#include "plot/xy/typeset.hpp"

namespace lightwell::plot {

/// Up to 16 of `Typeset`'s signs, in a word, so that they stay in registers.
class SignRun {
public:
    /// With no room, the first becomes an ellipsis.
    LIGHTWELL_PORTABLE void prepend(int sign) {
        const bool is_full = codes_ >> 60 != 0;
        codes_ = (is_full ? codes_ >> 4 : codes_) << 4 |
                 static_cast<unsigned>((is_full ? Typeset::ellipsis : sign) + 1);
    }

    /// `units` is whole, and the last `decimals` of its digits come after a point.
    LIGHTWELL_PORTABLE void prepend_number(double units, int decimals) {
        if (!(fabs(units) < 0x1p53)) {
            prepend(Typeset::ellipsis);
            return;
        }
        auto rest = static_cast<std::uint64_t>(fabs(units));
        for (int place = 0; rest > 0 || place <= decimals; ++place, rest /= 10) {
            if (place == decimals && place > 0) {
                prepend(Typeset::point);
            }
            prepend(static_cast<int>(rest % 10));
        }
        if (units < 0) {
            prepend(Typeset::minus);
        }
    }

    template <class Visit>
    LIGHTWELL_PORTABLE void for_each(const Typeset& typeset, const Visit& visit) const {
        for (std::uint64_t rest = codes_; rest != 0; rest >>= 4) {
            visit(typeset.letters[(rest & 15U) - 1]);
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int width(const Typeset& typeset) const {
        int sum = 0;
        for_each(typeset, [&](const Letter& letter) { sum += letter.step; });
        return sum;
    }

private:
    std::uint64_t codes_ = 0;  ///< Each sign plus 1, from the lowest four bits up.
};

/// A class's name or number, and a score.
struct BoxLabel {
    int first_letter = 0;  ///< Of the name.
    int letters = 0;
    SignRun number;  ///< Or the ellipsis of a name that is cut short.
    SignRun score;
    int width = 0;

    /// A NaN is left out. A name is cut short to keep the whole within `room`.
    [[nodiscard]] LIGHTWELL_PORTABLE static BoxLabel of(const Typeset& typeset, double id,
                                                        double score, int decimals, int room) {
        BoxLabel label;
        if (id >= 0 && id < static_cast<double>(typeset.texts)) {
            const int* ends = typeset.starts + static_cast<int>(id);
            label.first_letter = ends[0];
            label.letters = ends[1] - ends[0];
        } else if (!std::isnan(id)) {
            label.number.prepend_number(id, 0);
        }
        const Letter* name = typeset.letters + label.first_letter;
        int name_width = 0;
        for (int at = 0; at < label.letters; ++at) {
            name_width += name[at].step;
        }
        label.width = label.number.width(typeset);
        if (!std::isnan(score)) {
            label.score.prepend_number(rint(decimals == 0 ? score : score * 100), decimals);
            if (name_width + label.width > 0) {
                label.score.prepend(Typeset::space);
            }
            label.width += label.score.width(typeset);
        }
        if (label.letters > 1 && name_width + label.width > room) {
            label.number.prepend(Typeset::ellipsis);
            label.width += label.number.width(typeset);
            while (label.letters > 1 && name_width + label.width > room) {
                name_width -= name[--label.letters].step;
            }
        }
        label.width += name_width;
        return label;
    }

    /// Calls `visit(letter, x)` for the letters that reach a column, which is so far from the start
    /// of the label, and then from the letter's pen.
    template <class Visit>
    LIGHTWELL_PORTABLE void for_each_at(const Typeset& typeset, int x, const Visit& visit) const {
        const auto write = [&](const Letter& letter) {
            if (static_cast<unsigned>(x - letter.left) < static_cast<unsigned>(letter.width)) {
                visit(letter, x);
            }
            x -= letter.step;
        };
        for (int at = 0; at < letters; ++at) {
            write(typeset.letters[first_letter + at]);
        }
        number.for_each(typeset, write);
        score.for_each(typeset, write);
    }
};

}  // namespace lightwell::plot
