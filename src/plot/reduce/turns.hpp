#pragma once

#include <cmath>
#include <numbers>

#include "kernel/portable.hpp"

// Angles in turns, to a few millionths, with the same bits on every device.
namespace lightwell::plot {

struct Direction {
    float x;
    float y;
};

/// For an angle from -3/4 to 3/4 of a turn.
LIGHTWELL_PORTABLE float sine_of_turns(float turns) {
    const float folded = fabsf(turns) > 0.25F ? copysignf(0.5F, turns) - turns : turns;
    const float angle = folded * (2 * std::numbers::pi_v<float>);
    const float square = angle * angle;
    const float tail = 1.0F / 120 - square * (1.0F / 5040 - square * (1.0F / 362880));
    return angle * (1 - square * (1.0F / 6 - square * tail));
}

/// For an angle from -3/4 to 3/4 of a turn.
LIGHTWELL_PORTABLE Direction direction_at(float turns) {
    return {sine_of_turns(0.25F - fabsf(turns)), sine_of_turns(turns)};
}

/// From -1/2 to 1/2. The direction is not zero.
LIGHTWELL_PORTABLE float turns_of(Direction direction) {
    const auto [x, y] = direction;
    const float axis = fabsf(y) > fabsf(x) ? 0.25F : (x < 0 ? 0.5F : 0);
    float turns = copysignf(axis, y);
    // Newton's way, from the nearest axis.
    for (int step = 0; step < 3; ++step) {
        const Direction guess = direction_at(turns);
        turns += (guess.x * y - guess.y * x) / (guess.x * x + guess.y * y) /
                 (2 * std::numbers::pi_v<float>);
    }
    return fminf(fmaxf(turns, -0.5F), 0.5F);
}

}  // namespace lightwell::plot
