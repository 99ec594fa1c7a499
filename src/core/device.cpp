#include <lightwell/core/device.hpp>

#include <atomic>
#include <fstream>

#include "core/cuda/fitness.hpp"
#include "core/cuda/gpus.hpp"
#include "core/cuda/operations.hpp"
#include "core/errors.hpp"
#include "core/host_capacity.hpp"
#include "core/opencl/operations.hpp"

namespace lightwell {
namespace {

std::string cpu_name() {
    std::ifstream file("/proc/cpuinfo");
    for (std::string line; std::getline(file, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "CPU";
}

void warn_once_of(const std::string& obstacle) {
    static std::atomic<bool> has_warned = false;
    if (!obstacle.empty() && !has_warned.exchange(true)) {
        core::warn(obstacle);
    }
}

}  // namespace

Device Device::best() {
    if (cuda_status().device_count > 0) {
        const core::cuda::Gpus& gpus = core::cuda::visible_gpus();
        int ordinal = 0;
        for (const core::cuda::Gpu& gpu : gpus.all) {
            if (obstacle(core::cuda::this_build(), gpus.driver_version, gpu).empty()) {
                return cuda(ordinal);
            }
            ++ordinal;
        }
    }
    warn_once_of(core::cuda::why_a_gpu_is_unusable());
    return cpu();
}

void warn_of_unusable_gpu() {
    static std::atomic<bool> has_looked = false;
    if (!has_looked.exchange(true)) {
        warn_once_of(first_obstacle(core::cuda::glance_at_gpus()));
    }
}

std::string to_string(Device device) {
    switch (device.kind) {
        case DeviceKind::cuda: return "cuda:" + std::to_string(device.index);
        case DeviceKind::opencl: return "opencl:" + std::to_string(device.index);
        default: return "cpu";
    }
}

std::string device_name(Device device) {
    switch (device.kind) {
        case DeviceKind::cuda: return core::cuda::device_name(device.index);
        case DeviceKind::opencl: return core::opencl::device_name(device.index);
        default: return cpu_name();
    }
}

std::int64_t device_memory(Device device) {
    if (device.kind == DeviceKind::opencl) {
        core::fail(ErrorKind::invalid_argument, "only the CPU's and CUDA's memory can be measured");
    }
    return device.kind == DeviceKind::cuda ? core::cuda::device_memory(device.index)
                                           : core::host_capacity().total;
}

}  // namespace lightwell
