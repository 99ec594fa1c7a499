#pragma once

#include <cstdint>

#include "core/memory.hpp"
#include "core/work_memory.hpp"

namespace lightwell::plot {

/// A small result that kernels gather from zero bytes, afresh for each frame. Clearing it takes as
/// long as a kernel does to start, so one clearing serves many frames.
template <class T>
class Zeroed {
public:
    /// The queue must be in order with all earlier uses.
    [[nodiscard]] T* next(const core::Queue& queue) {
        constexpr std::int64_t bytes = count * sizeof(T);
        if (used_ == count || !memory_.holds(queue, bytes)) {
            used_ = count;
            memory_.reserve(queue, bytes);
            core::fill_zero(queue, memory_.data(), bytes);
            used_ = 0;
        }
        ++used_;
        return last();
    }

    /// Null before the first.
    [[nodiscard]] T* last() const {
        return memory_.data() != nullptr ? memory_.as<T>() + (used_ - 1) : nullptr;
    }

private:
    static constexpr int count = 64;

    core::WorkMemory memory_;
    int used_ = count;
};

}  // namespace lightwell::plot
