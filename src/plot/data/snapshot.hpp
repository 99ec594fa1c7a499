#pragma once

#include <span>
#include <vector>

#include "core/work_memory.hpp"
#include "plot/data/operand.hpp"

namespace lightwell::plot {

/// A layer's arrays, and the memory that holds those which are copies.
struct Snapshot {
    std::vector<Operand> operands;
    core::WorkMemory memory;
    /// Arrays of the host stay there, whatever the queue. Beside a GPU's they have this memory.
    OperandSet left_on_host;
    core::WorkMemory host_memory;

    /// What `take` needs for them.
    [[nodiscard]] static std::int64_t bytes_for(std::span<const Input> inputs);

    /// Copies the arrays, in `queue`'s order, with aligned elements and no gaps. If the allocation
    /// fails, it is as it was.
    void take(const core::Queue& queue, std::span<const Input> inputs);

    /// Refers to the arrays where they are.
    void point_at(std::span<const Input> inputs);

    [[nodiscard]] std::int64_t bytes() const { return memory.size() + host_memory.size(); }
};

/// Whether a snapshot of that size would take room that the job is likely to want: over a sixteenth
/// of the device's memory.
[[nodiscard]] inline bool is_vast(std::int64_t bytes, Device device) {
    return bytes > device_memory(device) / 16;
}

/// A GPU faults on a misaligned element, so such arrays are read through a copy.
[[nodiscard]] bool can_read_in_place(const core::Queue& queue, std::span<const Input> inputs);

}  // namespace lightwell::plot
