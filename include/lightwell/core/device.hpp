#pragma once

#include <cstdint>
#include <string>

namespace lightwell {

enum class DeviceKind : std::uint8_t { cpu, cuda };

/// Where memory lives and kernels run.
struct Device {
    DeviceKind kind = DeviceKind::cpu;
    int index = 0;  ///< CUDA's ordinal, which follows CUDA_VISIBLE_DEVICES.

    [[nodiscard]] static constexpr Device cpu() { return {}; }
    [[nodiscard]] static constexpr Device cuda(int ordinal = 0) {
        return {DeviceKind::cuda, ordinal};
    }
    /// The first CUDA device if there is one, else the CPU. Loads the CUDA driver.
    [[nodiscard]] static Device best();

    friend constexpr bool operator==(Device, Device) = default;
};

/// "cpu" or "cuda:0".
[[nodiscard]] std::string to_string(Device device);

/// The processor's product name. Throws `unavailable` for a device that is not there.
[[nodiscard]] std::string device_name(Device device);

struct CudaStatus {
    int device_count = 0;
    std::string reason;  ///< Why there is no device; empty when there is one.
};

/// Loads the CUDA driver on first use. A missing driver or GPU is an answer, not an error.
[[nodiscard]] const CudaStatus& cuda_status();

}  // namespace lightwell
