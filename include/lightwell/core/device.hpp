#pragma once

#include <cstdint>
#include <string>

namespace lightwell {

enum class DeviceKind : std::uint8_t { cpu, cuda, opencl };

/// Where memory lives and kernels run.
struct Device {
    DeviceKind kind = DeviceKind::cpu;
    /// CUDA's ordinal, which follows CUDA_VISIBLE_DEVICES. OpenCL's devices count on from one
    /// platform to the next.
    int index = 0;

    [[nodiscard]] static constexpr Device cpu() { return {}; }
    [[nodiscard]] static constexpr Device cuda(int ordinal = 0) {
        return {DeviceKind::cuda, ordinal};
    }
    /// It shares with OpenGL; Lightwell's own arrays and kernels are never on it.
    [[nodiscard]] static constexpr Device opencl(int index = 0) {
        return {DeviceKind::opencl, index};
    }
    /// The first CUDA device that this build's kernels run on, else the CPU. Loads the CUDA driver.
    /// It warns, once, if it takes the CPU on a machine with a GPU.
    [[nodiscard]] static Device best();

    friend constexpr bool operator==(Device, Device) = default;
};

/// "cpu", "cuda:0" or "opencl:0".
[[nodiscard]] std::string to_string(Device device);

/// The processor's product name. Throws `unavailable` for a device that is not there.
[[nodiscard]] std::string device_name(Device device);

/// All of its memory, in bytes, whether free or not; for the CPU, within the limit of the process's
/// control group. Throws as `device_name` does, and `invalid_argument` for OpenCL.
[[nodiscard]] std::int64_t device_memory(Device device);

struct CudaStatus {
    int device_count = 0;
    std::string reason;  ///< Why there is no device; empty when there is one.
};

/// Loads the CUDA driver on first use. A missing driver or GPU is an answer, not an error.
[[nodiscard]] const CudaStatus& cuda_status();

/// Warns if there is a GPU that this build cannot use, and names the driver that it needs. Only the
/// first call looks. It does not start CUDA, so a child that is forked later still can.
void warn_of_unusable_gpu();

struct OpenClStatus {
    int device_count = 0;
    std::string reason;  ///< Why there is no device; empty when there is one.
};

/// The same for OpenCL's loader and drivers.
[[nodiscard]] const OpenClStatus& opencl_status();

}  // namespace lightwell
