#pragma once

#include <cstddef>
#include <cstdint>

namespace lightwell::core {

/// Aligned for any vector instruction. Throws `out_of_memory`, also for a size that the system
/// would promise and could not supply.
[[nodiscard]] std::byte* allocate_host(std::int64_t bytes);

void free_host(std::byte* data) noexcept;

}  // namespace lightwell::core
