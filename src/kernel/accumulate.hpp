#pragma once

#include <cstdint>
#include <type_traits>

#include "kernel/portable.hpp"

/// Atomic steps for results that do not depend on the order of a kernel's threads. They are in no
/// order with the threads' other accesses. `Word` is `uint32_t` or `uint64_t`.
namespace lightwell::kernel {

template <class Word>
using CudaWord = std::conditional_t<sizeof(Word) == 8, unsigned long long, unsigned>;

/// Some value that the word has held during this kernel, not always the latest. It is far cheaper
/// than a change, so look first where most changes would change nothing.
template <class Word>
LIGHTWELL_PORTABLE Word peek(const Word* target) {
#ifdef __CUDA_ARCH__
    return __ldca(target);
#else
    return __atomic_load_n(target, __ATOMIC_RELAXED);
#endif
}

template <class Word>
LIGHTWELL_PORTABLE void add_to(Word* target, std::type_identity_t<Word> value) {
#ifdef __CUDA_ARCH__
    atomicAdd(reinterpret_cast<CudaWord<Word>*>(target), value);
#else
    __atomic_fetch_add(target, value, __ATOMIC_RELAXED);
#endif
}

/// Stores `value` if the word is `expected`. Else it returns false, and updates `expected`.
template <class Word>
LIGHTWELL_PORTABLE bool replace(Word* target, Word& expected, std::type_identity_t<Word> value) {
#ifdef __CUDA_ARCH__
    const Word wanted = expected;
    expected = atomicCAS(reinterpret_cast<CudaWord<Word>*>(target), wanted, value);
    return expected == wanted;
#else
    return __atomic_compare_exchange_n(target, &expected, value, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
#endif
}

/// Keeps the greater of the word and `value`. Returns what it replaced, or if it replaced nothing,
/// a value of the word that is at least `value`.
LIGHTWELL_PORTABLE std::uint64_t atomic_max(std::uint64_t* target, std::uint64_t value) {
#ifdef __CUDA_ARCH__
    return atomicMax(reinterpret_cast<unsigned long long*>(target), value);
#else
    std::uint64_t seen = peek(target);
    while (seen < value && !replace(target, seen, value)) {
    }
    return seen;
#endif
}

/// The same, for where most values would change nothing.
LIGHTWELL_PORTABLE std::uint64_t raise_to(std::uint64_t* target, std::uint64_t value) {
    const std::uint64_t seen = peek(target);
    return seen < value ? atomic_max(target, value) : seen;
}

/// The same for one byte of a word, counted from the least significant.
LIGHTWELL_PORTABLE void raise_byte(std::uint32_t* target, unsigned byte, unsigned value) {
    const unsigned shift = 8 * byte;
    std::uint32_t seen = peek(target);
    while ((seen >> shift & 0xFFU) < value &&
           !replace(target, seen, (seen & ~(0xFFU << shift)) | value << shift)) {
    }
}

}  // namespace lightwell::kernel
