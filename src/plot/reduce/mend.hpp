#pragma once

#include <cstdint>
#include <optional>

#include "core/work_memory.hpp"
#include "plot/color/color_scale.hpp"

namespace lightwell::plot {

struct AggregateJob;

/// What becomes of a cell that has both NaNs and numbers under it.
enum class Spoilt : std::uint8_t {
    stays,
    /// If such cells are many, each takes the value of its numbers, unless most of it is missing.
    mended_if_many,
    mended,  ///< So, however few they are.
};

struct Mending {
    Spoilt spoilt = Spoilt::stays;
    /// For a mean of phases, whose limits are one turn. Its range may come from the same run.
    std::optional<ColorScale> cycle{};
};

/// Sets right the cells of an aggregate that have missing elements, or phases that lie far apart.
class Mender {
public:
    /// Before the job runs: has it note what `run` needs.
    void prepare(const core::Queue& queue, const Mending& mending, AggregateJob& job);
    void run(const core::Queue& queue, const Mending& mending, const AggregateJob& job);

private:
    /// Two counts of spoilt cells. A run uses one and clears the other, which saves a launch.
    core::WorkMemory counts_;
    int count_in_use_ = 0;
    bool is_clear_ = false;
    core::WorkMemory spans_;
    core::WorkMemory moments_;
};

}  // namespace lightwell::plot
