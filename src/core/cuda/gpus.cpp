#include "core/cuda/gpus.hpp"

#include <array>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/shared_library.hpp"

namespace lightwell::core::cuda {
namespace {

using GpuName = std::array<char, 256>;

/// Nothing if the driver has not started, and so cannot say.
std::optional<std::vector<Gpu>> list_by_driver(const SharedLibrary& library) {
    constexpr int not_initialized = 3;
    constexpr int capability_major = 75;
    constexpr int capability_minor = 76;
    constexpr int concurrent_managed_access = 89;

    int (*get_count)(int*) = nullptr;
    int (*get_name)(char*, int, int) = nullptr;
    int (*get_attribute)(int*, int, int) = nullptr;
    if (!library.load("cuDeviceGetCount", get_count) ||
        !library.load("cuDeviceGetName", get_name) ||
        !library.load("cuDeviceGetAttribute", get_attribute)) {
        return std::nullopt;
    }
    int count = 0;
    const int result = get_count(&count);
    if (result == not_initialized) {
        return std::nullopt;
    }
    std::vector<Gpu> gpus;
    for (int ordinal = 0; result == 0 && ordinal < count; ++ordinal) {
        const auto attribute = [&](int which, int fallback) {
            int value = fallback;
            return get_attribute(&value, which, ordinal) == 0 ? value : fallback;
        };
        Gpu& gpu = gpus.emplace_back();
        if (GpuName name{}; get_name(name.data(), name.size() - 1, ordinal) == 0) {
            gpu.name = name.data();
        }
        gpu.capability = attribute(capability_major, 0) * 10 + attribute(capability_minor, 0);
        gpu.shares_managed_memory = attribute(concurrent_managed_access, 1) != 0;
    }
    return gpus;
}

/// Asks NVIDIA's management library, which leaves CUDA alone. Nothing if that is missing.
std::optional<std::vector<Gpu>> list_by_nvml() {
    int (*open_nvml)() = nullptr;
    int (*close_nvml)() = nullptr;
    int (*get_count)(unsigned*) = nullptr;
    int (*get_handle)(unsigned, void**) = nullptr;
    int (*get_name)(void*, char*, unsigned) = nullptr;
    int (*get_capability)(void*, int*, int*) = nullptr;
    const auto library = SharedLibrary::open("libnvidia-ml.so.1");
    if (!library.load("nvmlInit_v2", open_nvml) || !library.load("nvmlShutdown", close_nvml) ||
        !library.load("nvmlDeviceGetCount_v2", get_count) ||
        !library.load("nvmlDeviceGetHandleByIndex_v2", get_handle) ||
        !library.load("nvmlDeviceGetName", get_name) ||
        !library.load("nvmlDeviceGetCudaComputeCapability", get_capability)) {
        return std::nullopt;
    }
    std::vector<Gpu> gpus;
    if (open_nvml() != 0) {
        return gpus;
    }
    unsigned count = 0;
    const bool has_count = get_count(&count) == 0;
    for (unsigned index = 0; has_count && index < count; ++index) {
        void* handle = nullptr;
        GpuName name{};
        int major = 0;
        int minor = 0;
        if (get_handle(index, &handle) == 0 &&
            get_name(handle, name.data(), name.size() - 1) == 0 &&
            get_capability(handle, &major, &minor) == 0) {
            gpus.push_back({name.data(), major * 10 + minor});
        }
    }
    close_nvml();
    return gpus;
}

Gpus find_gpus(bool may_start) {
    const auto library = SharedLibrary::open("libcuda.so.1");
    int (*get_version)(int*) = nullptr;
    int version = 0;
    // The toolkit's stub fails here.
    if (!library.load("cuDriverGetVersion", get_version) || get_version(&version) != 0) {
        return {};
    }
    int (*initialize)(unsigned) = nullptr;
    if (const int result = may_start && library.load("cuInit", initialize) ? initialize(0) : 0) {
        constexpr int no_device = 100;
        // The driver's parts do not match, or its fabric is not ready. Then NVML fails too.
        const bool is_of_the_system = result >= 802 && result <= 804;
        return {.all = {},
                .has_failed =
                    is_of_the_system ||
                    (result != no_device && !list_by_nvml().value_or(std::vector<Gpu>()).empty())};
    }
    if (auto gpus = list_by_driver(library)) {
        return {version, std::move(*gpus)};
    }
    const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES");
    if (chosen != nullptr && (*chosen == '\0' || *chosen == '-')) {
        return {};
    }
    return {version, list_by_nvml().value_or(std::vector<Gpu>(1)), chosen != nullptr};
}

}  // namespace

const Gpus& visible_gpus() {
    // Never destroyed: a view may draw while the process exits.
    static const auto* gpus = new Gpus(find_gpus(true));
    return *gpus;
}

Gpus glance_at_gpus() {
    return find_gpus(false);
}

}  // namespace lightwell::core::cuda
