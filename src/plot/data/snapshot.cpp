#include "plot/data/snapshot.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <utility>

#include "core/array_layout.hpp"
#include "core/trace.hpp"
#include "kernel/copy_elements.hpp"
#include "kernel/parallel.hpp"

namespace lightwell::plot {
namespace {

std::int64_t distinct_bytes(const Operand& array) {
    return array.empty() ? 0 : core::element_count(array.distinct().shape) * size_of(array.dtype);
}

std::int64_t room_for(const Operand& array) {
    constexpr std::int64_t alignment = 256;
    return kernel::ceil_div(distinct_bytes(array), alignment) * alignment;
}

/// A series that grows with every update must not allocate for each.
std::int64_t with_room_to_grow(std::int64_t bytes, const core::WorkMemory& memory) {
    const bool grows_a_little = bytes > memory.size() && bytes < memory.size() + memory.size() / 8;
    return grows_a_little ? bytes + bytes / 8 : bytes;
}

/// Whether one block copy does, after which the strides still hold, whatever the order of the axes.
bool has_no_gaps(const Operand& array) {
    const core::ByteRange range = core::byte_range(array.view());
    return core::is_aligned(array.view()) && range.end - range.begin <= distinct_bytes(array);
}

/// Long axes keep their order in memory. Short ones, such as channels, go outside those, so that a
/// warp always has a long run to read.
Dims packed_strides(const Operand& array) {
    constexpr std::int64_t warp = 32;
    const Dims shape = array.distinct().shape;
    std::array<int, Dims::max_rank> inner_first{};
    std::iota(inner_first.begin(), inner_first.end(), 0);
    std::ranges::sort(inner_first, {}, [&](int axis) {
        const std::int64_t stride = shape[axis] < warp ? 0 : std::abs(array.strides[axis]);
        return std::tuple(-std::min(shape[axis], warp), stride, -axis);
    });
    Dims strides = shape;
    std::int64_t stride = size_of(array.dtype);
    for (const int axis : std::span(inner_first).first(shape.rank())) {
        strides[axis] = shape[axis] > 1 ? stride : 0;
        stride *= shape[axis];
    }
    return strides;
}

/// Where the array's elements lie in a copy that starts at `to`.
Operand placed_at(const std::byte* to, Operand array) {
    if (has_no_gaps(array)) {
        array.data = to - core::byte_range(array.view()).begin;
    } else {
        array.strides = packed_strides(array);
        array.data = to;
    }
    return array;
}

void copy_block(const core::Queue& queue, std::byte* to, const std::byte* from,
                std::int64_t bytes) {
    if (queue.is_cuda()) {
        core::copy(queue, to, from, bytes);
        return;
    }
    constexpr std::int64_t chunk = 1 << 20;
    kernel::parallel_for(kernel::ceil_div(bytes, chunk), chunk,
                         [&](std::int64_t begin, std::int64_t end) {
                             core::copy(queue, to + begin * chunk, from + begin * chunk,
                                        std::min(end * chunk, bytes) - begin * chunk);
                         });
}

void copy_to(const core::Queue& queue, const Operand& array, std::byte* to) {
    if (has_no_gaps(array)) {
        const core::ByteRange range = core::byte_range(array.view());
        copy_block(queue, to, array.data + range.begin, range.end - range.begin);
    } else {
        kernel::copy_elements(queue, array.distinct().view(), to, packed_strides(array));
    }
}

}  // namespace

std::int64_t Snapshot::bytes_for(std::span<const Input> inputs) {
    std::int64_t bytes = 0;
    for (const Input& input : inputs) {
        bytes += room_for(input.operand);
    }
    return bytes;
}

void Snapshot::take(const core::Queue& queue, std::span<const Input> inputs) {
    const core::TraceRange trace("snapshot");
    const OperandSet apart = queue.is_cuda() ? on_host(inputs) : OperandSet();
    std::int64_t host_bytes = 0;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        host_bytes += apart[index] ? room_for(inputs[index].operand) : 0;
    }
    operands.reserve(inputs.size());
    const bool needs_other = host_bytes > host_memory.size() || host_bytes == 0;
    core::WorkMemory other;
    other.reserve({}, needs_other ? with_room_to_grow(host_bytes, host_memory) : 0);
    memory.reserve(queue, with_room_to_grow(bytes_for(inputs) - host_bytes, memory));
    if (needs_other) {
        host_memory = std::move(other);
    }

    const auto for_each_place = [&](const auto& visit) {
        std::array places{memory.data(), host_memory.data()};
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            std::byte*& to = places.at(apart[index] ? 1 : 0);
            visit(inputs[index].operand, to, apart[index] ? core::Queue{} : queue);
            to += room_for(inputs[index].operand);
        }
    };
    operands.clear();
    left_on_host = apart;
    for_each_place([&](const Operand& array, std::byte* to, const core::Queue& /*its_queue*/) {
        operands.push_back(array.empty() ? array : placed_at(to, array));
    });
    // Only now, so that a failure leaves no operand outside the memory.
    for_each_place([](const Operand& array, std::byte* to, const core::Queue& its_queue) {
        if (!array.empty()) {
            copy_to(its_queue, array, to);
        }
    });
}

void Snapshot::point_at(std::span<const Input> inputs) {
    operands.resize(inputs.size());
    std::ranges::transform(inputs, operands.begin(), &Input::operand);
    left_on_host = on_host(inputs);
}

bool can_read_in_place(const core::Queue& queue, std::span<const Input> inputs) {
    return !queue.is_cuda() || std::ranges::all_of(inputs, [](const Input& input) {
        return !input.queue.is_cuda() || core::is_aligned(input.operand.view());
    });
}

}  // namespace lightwell::plot
