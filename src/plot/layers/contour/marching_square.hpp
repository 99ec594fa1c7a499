#pragma once

#include <cmath>
#include <limits>

#include "kernel/portable.hpp"

namespace lightwell::plot {

/// One level between four neighbouring values. It crosses each side where a straight line between
/// the side's ends would, and runs straight from one crossing to another. Places are from (0, 0) at
/// the top left to (1, 1).
template <class Real>
class MarchingSquare {
public:
    /// Each is how far a corner's value is above the level. One that is on it counts as below.
    LIGHTWELL_PORTABLE MarchingSquare(Real top_left, Real top_right, Real bottom_left,
                                      Real bottom_right)
        : top_left_(tamed(top_left)),
          top_right_(tamed(top_right)),
          bottom_left_(tamed(bottom_left)),
          bottom_right_(tamed(bottom_right)) {}

    /// Whether a place within the square is above the level.
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_above(Real x, Real y) const {
        bool is_rest_above = top_left_ > 0;
        for (unsigned rest = segments(); rest != 0; rest >>= 4) {
            const unsigned sides = rest & all;
            if (sides == (top | bottom) || sides == (left | right)) {
                const Ends ends = ends_of(sides);
                const bool is_before = sides == (top | bottom)
                                           ? x < ends.x0 + (ends.x1 - ends.x0) * y
                                           : y < ends.y0 + (ends.y1 - ends.y0) * x;
                return is_before == (top_left_ > 0);
            }
            // It cuts off a corner, and is where the plane through that and its neighbours is zero.
            const bool is_right = (sides & right) != 0;
            const bool is_bottom = (sides & bottom) != 0;
            const Real corner = at(is_right, is_bottom);
            const Real plane = corner +
                               (at(!is_right, is_bottom) - corner) * (is_right ? 1 - x : x) +
                               (at(is_right, !is_bottom) - corner) * (is_bottom ? 1 - y : y);
            if ((plane > 0) == (corner > 0)) {
                return corner > 0;
            }
            is_rest_above = corner <= 0;
        }
        return is_rest_above;
    }

    /// The square of the distance from any place to the level, if that is less than `least`, in
    /// units of which the square is `width` by `height`.
    [[nodiscard]] LIGHTWELL_PORTABLE Real nearer(Real least, Real x, Real y, Real width,
                                                 Real height) const {
        for (unsigned rest = segments(); rest != 0; rest >>= 4) {
            const Ends ends = ends_of(rest & all);
            const Real run = (ends.x1 - ends.x0) * width;
            const Real rise = (ends.y1 - ends.y0) * height;
            const Real across = (x - ends.x0) * width;
            const Real down = (y - ends.y0) * height;
            // A level that only touches a corner has no line.
            if (const Real length = run * run + rise * rise; length > 0) {
                const Real along = (across * run + down * rise) / length;
                const Real share = along > 0 ? (along < 1 ? along : 1) : 0;
                const Real gap_x = across - share * run;
                const Real gap_y = down - share * rise;
                const Real distance = gap_x * gap_x + gap_y * gap_y;
                least = distance < least ? distance : least;
            }
        }
        return least;
    }

private:
    static constexpr unsigned top = 1;
    static constexpr unsigned left = 2;
    static constexpr unsigned right = 4;
    static constexpr unsigned bottom = 8;
    static constexpr unsigned all = 15;

    struct Ends {
        Real x0;
        Real y0;
        Real x1;
        Real y1;
    };

    /// So that sums of a few do not overflow.
    LIGHTWELL_PORTABLE static Real tamed(Real height) {
        constexpr Real largest = std::numeric_limits<Real>::max() / 8;
        return height > largest ? largest : (height < -largest ? -largest : height);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Real at(bool is_right, bool is_bottom) const {
        return is_bottom ? (is_right ? bottom_right_ : bottom_left_)
                         : (is_right ? top_right_ : top_left_);
    }

    /// Four bits for each segment, which say the two sides that it joins.
    [[nodiscard]] LIGHTWELL_PORTABLE unsigned segments() const {
        const auto if_crossed = [](Real from, Real to, unsigned side) {
            return (from > 0) != (to > 0) ? side : 0U;
        };
        const unsigned sides = if_crossed(top_left_, top_right_, top) |
                               if_crossed(top_left_, bottom_left_, left) |
                               if_crossed(top_right_, bottom_right_, right) |
                               if_crossed(bottom_left_, bottom_right_, bottom);
        if (sides != all) {
            return sides;
        }
        // At a saddle, the two corners that are on the side of the mean stay joined.
        const Real sum = (top_left_ + bottom_right_) + (top_right_ + bottom_left_);
        return (sum > 0) == (top_left_ > 0) ? (top | right) | (left | bottom) << 4
                                            : (top | left) | (right | bottom) << 4;
    }

    /// It chooses before it divides, so that a warp's threads stay together.
    [[nodiscard]] LIGHTWELL_PORTABLE Ends ends_of(unsigned sides) const {
        const bool from_top = (sides & top) != 0;
        const bool from_right = (sides & (top | left)) == 0;
        const bool to_bottom = (sides & bottom) != 0;
        const bool to_right = (sides & (bottom | right)) == right;
        const auto crossing = [](Real from, Real to) { return from / (from - to); };
        const Real start = crossing(at(from_right, false), at(from_top || from_right, !from_top));
        const Real end = crossing(at(to_right, to_bottom), at(to_bottom || to_right, true));
        return {from_top ? start : Real(from_right), from_top ? 0 : start,
                to_bottom ? end : Real(to_right), to_bottom ? 1 : end};
    }

    Real top_left_;
    Real top_right_;
    Real bottom_left_;
    Real bottom_right_;
};

}  // namespace lightwell::plot
