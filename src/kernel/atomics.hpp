#pragma once

#include <cstdint>

#include "kernel/portable.hpp"

namespace lightwell::kernel {

/// Atomic among a kernel's threads, and in no order with their other accesses.
LIGHTWELL_PORTABLE void atomic_max(std::uint64_t* target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    atomicMax(reinterpret_cast<unsigned long long*>(target), value);
#else
    std::uint64_t seen = __atomic_load_n(target, __ATOMIC_RELAXED);
    while (seen < value && !__atomic_compare_exchange_n(target, &seen, value, true,
                                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

}  // namespace lightwell::kernel
