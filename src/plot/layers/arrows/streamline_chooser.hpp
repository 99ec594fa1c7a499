#pragma once

#include "plot/layers/arrows/streamline_tracer.hpp"

namespace lightwell::plot {

/// A bit for each cell of a grid, which the threads of one team share.
struct TeamBits {
    std::uint32_t* words;
    int row_words;  ///< With one to spare.

    LIGHTWELL_PORTABLE void set(int column, int row) const {
        std::uint32_t* word = words + row * row_words + (column >> 5);
#ifdef __CUDA_ARCH__
        atomicOr(word, 1U << (column & 31));
#else
        *word |= 1U << (column & 31);
#endif
    }

    /// The bits of `count` cells of a row, which is under 32.
    [[nodiscard]] LIGHTWELL_PORTABLE std::uint32_t from(int column, int row, int count) const {
        const std::uint32_t* word = words + row * row_words + (column >> 5);
        const std::uint64_t both = word[0] | std::uint64_t{word[1]} << 32;
        return static_cast<std::uint32_t>(both >> (column & 31)) & ((1U << count) - 1);
    }
};

/// What is drawn of a seed's line. All zero bytes is nothing.
struct KeptStreamline {
    StreamlineSteps steps;
    bool is_closed;  ///< One more piece joins its ends.
};

/// Takes the seeds in turn. One that is clear of the lines so far keeps its own line up to where
/// that comes near any of them, or itself. The turns are fixed, so a small change of the field
/// moves the lines a little, and replaces only a few.
///
/// Only the turns follow one another: a `Team` looks at many seeds, or at all points of a line, at
/// once. Each of its calls ends for all threads before the next begins.
/// - `first(count, test)` is the least index below `count` that passes, or else `count`.
/// - `cut(steps, test)` ends a line, each way, before the first point that passes.
/// - `each(steps, work)` visits a line's points.
/// - `traced(tracer, seed)` gives the steps of a seed's whole line.
struct StreamlineChooser {
    // In spacings.
    static constexpr float seed_clearance = 0.7F;
    static constexpr float line_clearance = 0.4F;
    static constexpr float shortest = 1.5F;
    /// The cells that note where lines are, in one spacing. They have a border of two spacings.
    static constexpr int fineness = 8;

    StreamlineTracer tracer;
    KeptStreamline* kept;

    [[nodiscard]] LIGHTWELL_PORTABLE int word_count() const {
        return rows() * (row_words(1) + fineness * row_words(fineness));
    }

    /// `words` start as zeros.
    template <class Team>
    LIGHTWELL_PORTABLE void run(Team& team, std::uint32_t* words) const {
        const SeedLattice& seeds = tracer.seeds;
        const TeamBits crowded{words, row_words(1)};
        const TeamBits taken{words + rows() * row_words(1), row_words(fineness)};
        const float per_pixel = 1 / seeds.spacing;
        const auto in_lattice = [&](FlowPoint place) {
            return (place - seeds.corner) * per_pixel + FlowPoint{2, 2};
        };
        // A view that is small for the spacing still gets lines.
        const float least =
            fminf(shortest * seeds.spacing, fmaxf(tracer.size.x, tracer.size.y) / 8);
        const int fewest_steps = static_cast<int>(least / tracer.step) + 1;
        const auto is_long = [&](StreamlineSteps steps) {
            return steps.ahead + steps.behind >= fewest_steps;
        };
        for (int seed = 0;; ++seed) {
            seed += team.first(seeds.count() - seed, [&](int later) {
                const SeedLattice::Node node = seeds.node(seed + later);
                return crowded.from(node.column + 2, node.row + 2, 1) == 0 &&
                       is_long(team.traced(tracer, seed + later));
            });
            if (seed == seeds.count()) {
                return;
            }
            const FlowPoint* line = tracer.line(seed);
            const StreamlineSteps clear = team.cut(tracer.traced[seed], [&](int index) {
                return is_near(taken, in_lattice(line[index]));
            });
            if (!is_long(clear)) {
                continue;
            }
            StreamlineSteps steps =
                team.cut(clear, [&](int index) { return meets_itself(line, clear, index); });
            // A closed orbit has been cut where its two halves met, and goes on through its start.
            const int lost = clear.ahead - steps.ahead;
            const int missing = team.first(lost, [&](int more) {
                const FlowPoint* piece = line + steps.ahead + more;
                return line[-steps.behind].squared_from(piece[0], piece[1]) <
                       tracer.step * tracer.step / 64;
            });
            const bool is_closed = missing < lost;
            steps.ahead += is_closed ? missing : 0;
            if (!is_long(steps)) {
                continue;
            }
            team.each(steps, [&](int index) {
                note(crowded, taken, in_lattice(line[index]));
                if (index == 0) {
                    kept[seed] = {steps, is_closed};
                }
            });
        }
    }

private:
    // Of the lattice, with that border.
    [[nodiscard]] LIGHTWELL_PORTABLE int rows() const {
        return tracer.seeds.tiles / tracer.seeds.tiles_across * SeedLattice::tile + 4;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE int row_words(int cells_per_node) const {
        return (tracer.seeds.tiles_across * SeedLattice::tile + 4) * cells_per_node / 32 + 2;
    }

    LIGHTWELL_PORTABLE static void note(TeamBits crowded, TeamBits taken, FlowPoint place) {
        taken.set(static_cast<int>(place.x * fineness), static_cast<int>(place.y * fineness));
        for (int corner = 0; corner < 4; ++corner) {
            const int column = static_cast<int>(place.x) + corner % 2;
            const int row = static_cast<int>(place.y) + corner / 2;
            const FlowPoint node{static_cast<float>(column), static_cast<float>(row)};
            if ((node - place).squared() < seed_clearance * seed_clearance) {
                crowded.set(column, row);
            }
        }
    }

    /// Whether a line passes through an octagon of cells about the place.
    LIGHTWELL_PORTABLE static bool is_near(TeamBits taken, FlowPoint place) {
        constexpr int radius = static_cast<int>(line_clearance * fineness);
        const int column = static_cast<int>(place.x * fineness);
        const int row = static_cast<int>(place.y * fineness);
        std::uint32_t found = 0;
        for (int down = -radius; down <= radius; ++down) {
            const int half = down == 0 ? radius : radius + 1 - (down < 0 ? -down : down);
            found |= taken.from(column - half, row + down, 2 * half + 1);
        }
        return found != 0;
    }

    /// Whether a point has come round to one that is no more steps from the seed.
    [[nodiscard]] LIGHTWELL_PORTABLE bool meets_itself(const FlowPoint* line, StreamlineSteps steps,
                                                       int index) const {
        const float clearance = line_clearance * tracer.seeds.spacing;
        const float per_pixel = 1 / tracer.step;
        const int way = index < 0 ? -1 : 1;
        const int own = index * way;
        const int opposite = index < 0 ? steps.ahead : steps.behind;
        const int last = own < opposite ? -own : -opposite;
        // Those within half a turn of that radius are only its neighbours.
        for (int other = own - static_cast<int>(3 * clearance * per_pixel) - 1; other >= last;) {
            const float room = sqrtf((line[other * way] - line[index]).squared()) - clearance;
            if (room < 0) {
                return true;
            }
            // No point can be nearer than this one by more than a step for each between them.
            other -= static_cast<int>(room * per_pixel) + 1;
        }
        return false;
    }
};

}  // namespace lightwell::plot
