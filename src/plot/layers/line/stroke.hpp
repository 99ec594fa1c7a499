#pragma once

#include "plot/layers/line/coverage.hpp"

namespace lightwell::plot {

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
        run_ = is_steep_ ? up : across;
        rise_ = is_steep_ ? across : up;
        const bool is_dot = fabsf(run_) < 1e-6F;
        slope_ = is_dot ? 0 : rise_ / run_;
        inverse_square_ = is_dot ? 0 : 1 / (run_ * run_ + rise_ * rise_);
        side_reach_ = nib.reach * sqrtf(1 + slope_ * slope_);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_steep() const { return is_steep_; }

    [[nodiscard]] LIGHTWELL_PORTABLE PixelRange steps(const Coverage& mask) const {
        return PixelRange::near(start_, start_ + run_, nib_.reach,
                                is_steep_ ? mask.height : mask.width);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_hidden(const Coverage& mask, PixelRange steps) const {
        const PixelRange sides = sides_of(mask, steps);
        return mask.hides(is_steep_ ? sides : steps, is_steep_ ? steps : sides);
    }

    /// Draws every `lanes`th pixel of a step, from `lane`.
    LIGHTWELL_PORTABLE void draw_step(const Coverage& mask, int step, int lane, int lanes) const {
        const PixelRange sides = sides_of(mask, {step, step});
        const float along = static_cast<float>(step) - start_;
        for (int side = sides.first + lane; side <= sides.last; side += lanes) {
            const int column = is_steep_ ? side : step;
            const int row = is_steep_ ? step : side;
            if (mask.peek(column, row) == nib_.full()) {
                continue;
            }
            const float aside = static_cast<float>(side) - side_start_;
            const float fraction = (along * run_ + aside * rise_) * inverse_square_;
            const float nearest = fraction > 0 ? (fraction < 1 ? fraction : 1) : 0;
            const float one = along - nearest * run_;
            const float other = aside - nearest * rise_;
            mask.cover(column, row, nib_.coverage(one * one + other * other));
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
    float run_;
    float rise_;
    float slope_;
    float inverse_square_;
    float side_reach_;
    bool is_steep_;
};

}  // namespace lightwell::plot
