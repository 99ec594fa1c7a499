#pragma once

#include "plot/layers/line/coverage.hpp"

namespace lightwell::plot {

/// The way from a segment's start to its end, along two axes. Either may be taken first, and the
/// results have the same bits.
struct Shaft {
    float run;
    float rise;
    float inverse_square;  ///< 0 for a dot.

    [[nodiscard]] LIGHTWELL_PORTABLE static Shaft of(float run, float rise) {
        const bool is_dot = fabsf(run) < 1e-6F && fabsf(rise) < 1e-6F;
        return {run, rise, is_dot ? 0 : 1 / (run * run + rise * rise)};
    }

    /// The share of the way, from 0 to 1, that is nearest to a point given from the start.
    [[nodiscard]] LIGHTWELL_PORTABLE float nearest(float along, float aside) const {
        const float fraction = (along * run + aside * rise) * inverse_square;
        return fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE float distance_squared(float along, float aside,
                                                            float share) const {
        const float one = along - share * run;
        const float other = aside - share * rise;
        return one * one + other * other;
    }
};

/// The ink of a stroke that has no breaks.
struct Unbroken {
    /// Moves a share of the way to the nearest that has ink, and returns whether there is one.
    LIGHTWELL_PORTABLE bool operator()(float& /*share*/) const { return true; }
};

/// A segment with round ends, drawn in steps of a pixel along the axis that it mostly follows.
class Stroke {
public:
    /// Threads that share a step, and the steps in the shortest piece worth testing for cover.
    static constexpr int lanes_per_step = 4;
    static constexpr int piece = 8;

    LIGHTWELL_PORTABLE Stroke(const Segment& segment, Nib nib) : nib_(nib) {
        const float across = segment.to_x - segment.from_x;
        const float up = segment.to_y - segment.from_y;
        is_steep_ = fabsf(up) > fabsf(across);
        start_ = is_steep_ ? segment.from_y : segment.from_x;
        side_start_ = is_steep_ ? segment.from_x : segment.from_y;
        shaft_ = is_steep_ ? Shaft::of(up, across) : Shaft::of(across, up);
        slope_ = shaft_.inverse_square == 0 ? 0 : shaft_.rise / shaft_.run;
        side_reach_ = nib.reach * sqrtf(1 + slope_ * slope_);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE PixelRange steps(const Coverage& mask) const {
        return PixelRange::near(start_, start_ + shaft_.run, nib_.reach,
                                is_steep_ ? mask.height : mask.width);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_hidden(const Coverage& mask, PixelRange steps) const {
        const PixelRange sides = sides_of(mask, steps);
        return mask.hides(is_steep_ ? sides : steps, is_steep_ ? steps : sides);
    }

    /// Draws every `lanes`th pixel of a step, from `lane`.
    template <class Ink = Unbroken>
    LIGHTWELL_PORTABLE void draw_step(const Coverage& mask, int step, int lane, int lanes,
                                      const Ink& ink = {}) const {
        const PixelRange sides = sides_of(mask, {step, step});
        const float along = static_cast<float>(step) - start_;
        for (int side = sides.first + lane; side <= sides.last; side += lanes) {
            const int column = is_steep_ ? side : step;
            const int row = is_steep_ ? step : side;
            if (mask.peek(column, row) == nib_.full()) {
                continue;
            }
            const float aside = static_cast<float>(side) - side_start_;
            if (float share = shaft_.nearest(along, aside); ink(share)) {
                mask.cover(column, row,
                           nib_.coverage(shaft_.distance_squared(along, aside, share)));
            }
        }
    }

    /// Draws one lane's part of it.
    template <class Ink = Unbroken>
    LIGHTWELL_PORTABLE void draw_lane(const Coverage& mask, int lane, int lanes,
                                      const Ink& ink = {}) const {
        const PixelRange all = steps(mask);
        // The pixels of a steep step share a word, for which lanes would have to take turns.
        const int beside = lanes < lanes_per_step || is_steep_ ? 1 : lanes_per_step;
        for (int step = all.first + lane / beside; step <= all.last; step += lanes / beside) {
            draw_step(mask, step, lane % beside, beside, ink);
        }
    }

    /// Draws all of it in one thread, with ever longer strides over what is hidden.
    LIGHTWELL_PORTABLE void draw(const Coverage& mask) const {
        const PixelRange all = steps(mask);
        int stride = all.count();
        for (int step = all.first; step <= all.last;) {
            const PixelRange next{step, step + stride <= all.last ? step + stride - 1 : all.last};
            if (is_hidden(mask, next)) {
                step = next.last + 1;
                stride *= 2;
            } else if (next.count() > piece) {
                stride = next.count() / 2;
            } else {
                for (; step <= next.last; ++step) {
                    draw_step(mask, step, 0, 1);
                }
            }
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE PixelRange sides_of(const Coverage& mask,
                                                         PixelRange steps) const {
        return PixelRange::near(side_start_ + (static_cast<float>(steps.first) - start_) * slope_,
                                side_start_ + (static_cast<float>(steps.last) - start_) * slope_,
                                side_reach_, is_steep_ ? mask.width : mask.height);
    }

    Nib nib_;
    float start_;
    float side_start_;
    Shaft shaft_;
    float slope_;
    float side_reach_;
    bool is_steep_;
};

}  // namespace lightwell::plot
