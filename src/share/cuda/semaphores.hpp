#pragma once

#include <memory>

#include "share/buffer_storage.hpp"
#include "share/gate.hpp"

namespace lightwell::share {

/// Orders both ways on the GPU, so that the host never waits. Throws `Refused`.
[[nodiscard]] std::unique_ptr<Gate> make_semaphore_gate(const BufferStorage& storage,
                                                        const core::Queue& queue);

}  // namespace lightwell::share
