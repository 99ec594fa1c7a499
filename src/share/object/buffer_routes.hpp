#pragma once

#include <vector>

#include "share/route/buffer_storage.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {

enum class BufferRole : std::uint8_t {
    plain,
    lasting,    ///< Its address must outlive it.
    ring_slot,  ///< It gains from ordering in two halves.
};

/// The ways from a buffer to the queue's device, best first. They refer to both arguments.
[[nodiscard]] std::vector<Candidate> buffer_candidates(BufferStorage& storage,
                                                       const core::Queue& queue, BufferRole role);

}  // namespace lightwell::share
