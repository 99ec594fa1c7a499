#pragma once

#include "plot/layers/arrows/flow_map.hpp"

namespace lightwell::plot {

/// The places where streamlines may start, one spacing apart, and the order in which they may.
/// Every tile has the same order, so that it stays with the field in a pan.
struct SeedLattice {
    static constexpr int tile = 16;

    struct Node {
        int column;
        int row;
    };

    FlowPoint corner;  ///< The place of node (0, 0), under one spacing from the view's corner.
    float spacing;
    Node phase;  ///< The node, in the first tile, whose turn is first.
    int tiles_across;
    int tiles;
    int turns;  ///< How many of a tile's nodes are used.

    [[nodiscard]] LIGHTWELL_PORTABLE int count() const { return tiles * turns; }

    /// The turns follow Sobol's sequence: each is far from those before it, the first 16 meet every
    /// row and column, and 256 meet every node.
    [[nodiscard]] LIGHTWELL_PORTABLE Node node(int seed) const {
        const int turn = seed / tiles;
        const int its_tile = seed % tiles;
        const int folded = turn ^ turn >> 4;
        const int x = (turn & 1) * 8 | (turn & 2) * 2 | (turn & 4) / 2 | (turn & 8) / 8;
        const int y = (folded & 1) * 8 ^ (folded >> 1 & 1) * 12 ^ (folded >> 2 & 1) * 10 ^
                      (folded >> 3 & 1) * 15;
        return {its_tile % tiles_across * tile + (x + phase.column) % tile,
                its_tile / tiles_across * tile + (y + phase.row) % tile};
    }

    [[nodiscard]] LIGHTWELL_PORTABLE FlowPoint place(Node node) const {
        return corner +
               FlowPoint{static_cast<float>(node.column), static_cast<float>(node.row)} * spacing;
    }
};

/// How many steps a streamline runs from its seed, with the flow and against it.
struct StreamlineSteps {
    int ahead;
    int behind;
};

/// Follows the flow from a seed, in steps of one length, as far as it can: other lines are not in
/// its way yet.
struct StreamlineTracer {
    static constexpr int most_steps = 255;  ///< Each way.
    static constexpr int line_points = 2 * (most_steps + 1);

    FlowMap flow;
    SeedLattice seeds;
    FlowPoint size;  ///< Of the view. Only a line's ends lie outside it, by a step at most.
    float step;      ///< At most a third of the spacing.
    FlowPoint* points;
    StreamlineSteps* traced;

    /// The seed's own point. Those downstream follow it, and those upstream come before.
    [[nodiscard]] LIGHTWELL_PORTABLE FlowPoint* line(int seed) const {
        return points + std::int64_t{seed} * line_points + line_points / 2;
    }

    /// `way` is 1 with the flow, and -1 against it.
    LIGHTWELL_PORTABLE void trace(int seed, int way) const {
        const FlowPoint start = seeds.place(seeds.node(seed));
        const float stride = step * static_cast<float>(way);
        FlowPoint* next = line(seed);
        if (way > 0) {
            *next = start;
        }
        FlowPoint at = start;
        int steps = 0;
        // At the view's edge, a seed could not tell whether a line that has just left is near.
        const float inset = fminf(seeds.spacing, fminf(size.x, size.y)) * 0.45F;
        for (bool goes_on = is_in_view(at, inset); goes_on && steps < most_steps;) {
            // The classic Runge-Kutta step.
            const FlowPoint first = flow.at(at).direction();
            const FlowPoint second = flow.at(at + first * (stride / 2)).direction();
            const FlowPoint third = flow.at(at + second * (stride / 2)).direction();
            const Flow beyond = flow.at(at + third * stride);
            const FlowPoint mean = (first + (second + third) * 2 + beyond.direction()) * (1.0F / 6);
            // Where they disagree, it has come to a sink, to rest, or to an edge.
            goes_on = mean.squared() > 0.8F;
            if (goes_on) {
                at = at + mean * stride;
            } else if (first.squared() > 0 && flow.at(at + first * stride).weight == 0) {
                at = at + first * stride;  // Nothing is painted past the edge.
            } else {
                break;
            }
            next += way;
            *next = at;
            ++steps;
            const bool is_back = steps > 4 && (at - start).squared() < step * step / 2;
            goes_on = goes_on && is_in_view(at, 0) && !is_back;
        }
        (way > 0 ? traced[seed].ahead : traced[seed].behind) = steps;
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_in_view(FlowPoint place, float inset) const {
        return fminf(place.x, size.x - place.x) >= inset &&
               fminf(place.y, size.y - place.y) >= inset;
    }
};

}  // namespace lightwell::plot
