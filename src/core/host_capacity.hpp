#pragma once

#include <cstdint>
#include <filesystem>

namespace lightwell::core {

/// In bytes. Either is the largest number if the system does not tell it.
struct HostCapacity {
    std::int64_t total;
    std::int64_t available;  ///< With the files' cache, and free swap.
};

/// The host's memory, within the limits that a container or a batch system sets for this process.
/// It reads files, so it is not for every frame. Tests give another `root`.
[[nodiscard]] HostCapacity host_capacity(const std::filesystem::path& root = "/");

}  // namespace lightwell::core
