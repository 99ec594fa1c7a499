#pragma once

#include <cmath>

#include "plot/canvas/tint.hpp"
#include "plot/xy/shape_tiles.hpp"

namespace lightwell::plot {

/// A line with round ends, in the pixels of its picture. One of no length is a dot.
struct Capsule {
    Rect bounds{};
    float x = 0;
    float y = 0;
    float across = 0;
    float down = 0;
    float per_square_length = 0;
    float radius = 0;
    Pixel color = 0;

    /// The part that shows in a picture of that size. It is empty unless the ends are finite.
    [[nodiscard]] LIGHTWELL_PORTABLE static Capsule between(Point from, Point to, float radius,
                                                            Pixel color, int width, int height) {
        // Floats would not keep the direction of a line whose ends are far outside.
        const float reach = radius + 0.5F;
        if (!(radius > 0 && cut(from.x, from.y, to.x, to.y, -reach, width + double{reach}) &&
              cut(from.y, from.x, to.y, to.x, -reach, height + double{reach}))) {
            return {};
        }
        const auto x = static_cast<float>(from.x);
        const auto y = static_cast<float>(from.y);
        const float across = static_cast<float>(to.x) - x;
        const float down = static_cast<float>(to.y) - y;
        const float square_length = across * across + down * down;
        return {pixels_between(x + fminf(across, 0) - reach, y + fminf(down, 0) - reach,
                               x + fmaxf(across, 0) + reach, y + fmaxf(down, 0) + reach),
                x,
                y,
                across,
                down,
                square_length > 1e-12F ? 1 / square_length : 0,
                radius,
                color};
    }

    /// From its middle line.
    [[nodiscard]] LIGHTWELL_PORTABLE float distance(float to_x, float to_y) const {
        const float right = to_x - x;
        const float below = to_y - y;
        const float along = fminf(fmaxf((right * across + below * down) * per_square_length, 0), 1);
        const float off_x = right - along * across;
        const float off_y = below - along * down;
        return sqrtf(off_x * off_x + off_y * off_y);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool touches(const Rect& tile) const {
        const float half_width = static_cast<float>(tile.width) / 2;
        const float half_height = static_cast<float>(tile.height) / 2;
        return distance(static_cast<float>(tile.x) + half_width,
                        static_cast<float>(tile.y) + half_height) <=
               radius + 1 + sqrtf(half_width * half_width + half_height * half_height);
    }

private:
    /// Moves both ends along the line until their `a` is from `low` to `high`. Returns whether any
    /// of the line is left.
    LIGHTWELL_PORTABLE static bool cut(double& a0, double& b0, double& a1, double& b1, double low,
                                       double high) {
        if (!std::isfinite(a1 - a0) || fmax(a0, a1) < low || fmin(a0, a1) > high) {
            return false;
        }
        const auto b_at = [a0, b0, a1, b1](double a) {
            // From the nearer end, as the other may be too large to add to.
            const bool is_first = fabs(a - a0) < fabs(a - a1);
            return (is_first ? b0 : b1) + (a - (is_first ? a0 : a1)) * ((b1 - b0) / (a1 - a0));
        };
        const auto move = [&](double& a, double& b) {
            if (a < low || a > high) {
                a = a < low ? low : high;
                b = b_at(a);
            }
        };
        move(a0, b0);
        move(a1, b1);
        return true;
    }
};

struct PaintCapsules {
    using Ink = Tint;

    Canvas canvas;
    float opacity;  ///< Of all together, so that it is no greater where they overlap.

    LIGHTWELL_PORTABLE static void add(Strand<Tint>& strand, const Capsule capsule) {
        const float alpha = static_cast<float>(alpha_of(capsule.color)) * (1.0F / 255);
        strand.within(capsule.bounds, [&](int at) {
            const float distance = capsule.distance(static_cast<float>(strand.x) + 0.5F,
                                                    static_cast<float>(strand.y(at)) + 0.5F);
            // How much of a pixel's width it covers, on the way through its middle.
            const float coverage =
                fminf(distance + 0.5F, capsule.radius) - fmaxf(distance - 0.5F, -capsule.radius);
            if (coverage > 0) {
                Tint& ink = strand.inks[at];
                ink = Tint::of(capsule.color, fminf(coverage, 1) * alpha).over(ink);
            }
        });
    }

    LIGHTWELL_PORTABLE void finish(const Tint& ink, int x, int y) const {
        if (ink.alpha > 0) {
            ink.with_alpha(ink.alpha * opacity).paint(canvas, x, y);
        }
    }
};

}  // namespace lightwell::plot
