#include <lightwell/core/device.hpp>

#include <fstream>

#include "core/cuda/operations.hpp"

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

}  // namespace

Device Device::best() {
    return cuda_status().device_count > 0 ? cuda() : cpu();
}

std::string to_string(Device device) {
    return device.kind == DeviceKind::cuda ? "cuda:" + std::to_string(device.index) : "cpu";
}

std::string device_name(Device device) {
    return device.kind == DeviceKind::cuda ? core::cuda::device_name(device.index) : cpu_name();
}

}  // namespace lightwell
