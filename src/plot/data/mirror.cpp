#include "plot/data/mirror.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "core/array_layout.hpp"
#include "core/trace.hpp"

namespace lightwell::plot {
namespace {

bool is_laid_out_as(const Operand& array, const Snapshot& kept) {
    return !kept.operands.empty() && array.dtype == kept.operands[0].dtype &&
           array.shape == kept.operands[0].shape && array.strides == kept.operands[0].strides;
}

bool has_bytes_of(const Operand& array, const Snapshot& kept) {
    const auto [begin, end] = core::byte_range(array.view());
    return is_laid_out_as(array, kept) &&
           std::memcmp(array.data + begin, kept.operands[0].data + begin, end - begin) == 0;
}

}  // namespace

bool Mirror::Copy::has_seen(const Operand& array) {
    if (has_bytes_of(array, seen)) {
        return true;
    }
    const std::array inputs{Input{array, {}}};
    if (is_laid_out_as(array, seen)) {
        seen.take({}, inputs);
        return false;
    }
    // An array with gaps can be compared only once it is packed.
    packed.take({}, inputs);
    if (has_bytes_of(packed.operands[0], seen)) {
        return true;
    }
    std::swap(seen, packed);
    return false;
}

Operand Mirror::Copy::complete(Uploader& uploader, const core::Queue& queue, Operand array) {
    const auto [begin, end] = core::byte_range(array.view());
    const std::int64_t wanted = end - begin;
    if (!memory.holds(queue, wanted) || wanted < bytes) {
        bytes = 0;
    }
    if (!memory.holds(queue, wanted)) {
        // What grows with every update must not be moved for each.
        const std::int64_t spare = lineage != 0 ? wanted : memory.size() > 0 ? wanted / 8 : 0;
        memory.reserve(queue, wanted + spare);
    }
    if (bytes < wanted) {
        const core::TraceRange trace("upload");
        uploader.copy(queue, memory.data() + bytes, array.data + begin + bytes, wanted - bytes);
        bytes = wanted;
    }
    array.data = memory.data() - begin;
    return array;
}

template <class Visit>
void Mirror::for_each_copy(std::span<const Operand> arrays, OperandSet on_host,
                           const Visit& visit) {
    operands_.assign(arrays.begin(), arrays.end());
    copies_.resize(arrays.size());
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        if (on_host[index] && !arrays[index].empty()) {
            visit(copies_[index], operands_[index]);
        } else {
            copies_[index] = {};
        }
    }
}

void Mirror::upload(Uploader& uploader, const core::Queue& queue, std::span<const Operand> arrays,
                    OperandSet on_host, std::uint64_t lineage) {
    for_each_copy(arrays, on_host, [&](Copy& copy, Operand& array) {
        if (std::exchange(copy.lineage, lineage) != lineage || lineage == 0) {
            copy.bytes = 0;
        }
        copy.seen = {};
        array = copy.complete(uploader, queue, array);
    });
}

void Mirror::follow(Uploader& uploader, const core::Queue& queue, std::span<const Operand> arrays,
                    OperandSet on_host) {
    for_each_copy(arrays, on_host, [&](Copy& copy, Operand& array) {
        // A failure half way must leave nothing that passes for uploaded.
        const std::int64_t uploaded = std::exchange(copy.bytes, 0);
        copy.bytes = copy.has_seen(array) ? uploaded : 0;
        const Operand on_device = copy.complete(uploader, queue, copy.seen.operands[0]);
        array.data = on_device.data;
        array.strides = on_device.strides;
    });
}

}  // namespace lightwell::plot
