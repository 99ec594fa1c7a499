#pragma once

#include <span>

#include "plot/data/source.hpp"

// For layers whose digest would be no smaller than their arrays.
namespace lightwell::plot {

/// As `keeping_of`, but with a snapshot in place of a digest.
[[nodiscard]] inline Keeping keeping_without_digest(bool copy, bool picture_only) {
    const Keeping asked = keeping_of(copy, picture_only);
    return asked == Keeping::digest ? Keeping::snapshot : asked;
}

/// The `Digesting` for a source that is short of memory, and so asks for one all the same.
inline void keep_whole(const core::Queue& queue, std::span<const Input> inputs, Parcel& parcel) {
    parcel.arrays.take(queue, inputs);
}

}  // namespace lightwell::plot
