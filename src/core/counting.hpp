#pragma once

#include <cstdint>

namespace lightwell::core {

// Each adds to the field of `Counters` that it names.
void count_host_bytes(std::int64_t bytes) noexcept;
void count_host_wait() noexcept;
void count_allocation() noexcept;
void count_handoff() noexcept;
void count_copied_bytes(std::int64_t bytes) noexcept;

}  // namespace lightwell::core
