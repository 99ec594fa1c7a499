#include "core/cuda/fitness.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <lightwell/core/device.hpp>

#include "core/errors.hpp"

namespace lightwell::core::cuda {
namespace {

constexpr int oldest_cuda = 12000;
/// `__grid_constant__` needs Volta.
constexpr int oldest_capability = 70;
constexpr int oldest_capability_of_cuda_13 = 75;
constexpr int blackwell = 100;  ///< It came with CUDA 12.8.

std::string cuda_name(int version) {
    return fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10);
}

std::string driver_for(int cuda_version) {
    constexpr std::array<std::pair<int, int>, 10> first_drivers{{{12000, 525},
                                                                 {12010, 530},
                                                                 {12020, 535},
                                                                 {12030, 545},
                                                                 {12040, 550},
                                                                 {12050, 555},
                                                                 {12060, 560},
                                                                 {12080, 570},
                                                                 {12090, 575},
                                                                 {13000, 580}}};
    for (const auto& [version, number] : first_drivers) {
        if (version == cuda_version) {
            return fmt::format("driver {} or later", number);
        }
    }
    return "a driver for " + cuda_name(cuda_version);
}

/// `name` is such as "86", "86-real", "90a-virtual" or "100f".
Code code_in(std::string_view name, int capability) {
    int built = 0;
    const char* end = std::from_chars(name.data(), name.data() + name.size(), built).ptr;
    const std::string_view suffix = name.substr(end - name.data());
    const bool is_same_family = built / 10 == capability / 10;
    if (built > capability || (suffix.starts_with('a') && built != capability) ||
        (suffix.starts_with('f') && !is_same_family)) {
        return Code::none;
    }
    if (is_same_family && !suffix.ends_with("-virtual")) {
        return Code::ready;
    }
    return suffix.ends_with("-real") ? Code::none : Code::ptx;
}

}  // namespace

Build this_build() {
    return {LIGHTWELL_CUDA_VERSION, LIGHTWELL_CUDA_ARCHITECTURES};
}

Code code_for(const Build& build, int capability) {
    if (build.architectures.empty() || capability == 0) {
        return Code::ready;
    }
    Code best = Code::none;
    for (std::string_view rest = build.architectures; !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find(' '));
        best = std::max(best, code_in(name, capability));
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    return best;
}

std::string obstacle(const Build& build, int driver_version, const Gpu& gpu) {
    const std::string described = fmt::format("{} (compute capability {}.{})", gpu.name,
                                              gpu.capability / 10, gpu.capability % 10);
    const bool is_known = gpu.capability != 0;
    if (is_known && gpu.capability < oldest_capability) {
        return fmt::format(
            "no build of Lightwell runs on {}, as it needs 7.0 and {}; hide that GPU with "
            "CUDA_VISIBLE_DEVICES",
            described, driver_for(oldest_cuda));
    }
    if (build.cuda_version == 0) {
        return fmt::format(
            "this build of Lightwell has no CUDA kernels, so it cannot use {}; with {}, run "
            "`scripts/setup build` and build it again",
            gpu.name, driver_for(oldest_cuda));
    }
    // Machine code runs on any driver of its major version, and PTX only from its minor one on.
    const int needed = build.cuda_version / 1000 * 1000;
    if (is_known && gpu.capability < oldest_capability_of_cuda_13 && needed > oldest_cuda) {
        return fmt::format(
            "this build of Lightwell is of {}, which has no code for {}; build it with CUDA 12, "
            "which needs {}",
            cuda_name(build.cuda_version), described, driver_for(oldest_cuda));
    }
    if (driver_version < needed) {
        return fmt::format(
            "the NVIDIA driver supports {}, and this build of Lightwell needs {}; update the "
            "driver{}",
            cuda_name(driver_version), driver_for(needed),
            driver_version < oldest_cuda ? "" : ", or build with " + cuda_name(driver_version));
    }
    const Code code = code_for(build, gpu.capability);
    if (code == Code::none) {
        return fmt::format(
            "this build of Lightwell has no code for {}, as it was made with CUDAARCHS='{}'; build "
            "it with CUDAARCHS={}, for {}",
            described, build.architectures, gpu.capability,
            driver_for(std::max(needed, gpu.capability >= blackwell ? 12080 : 0)));
    }
    if (code == Code::ptx && driver_version < build.cuda_version) {
        return fmt::format(
            "this build of Lightwell has only PTX for {}, which needs {}; update the driver, or "
            "build with CUDAARCHS={}",
            described, driver_for(build.cuda_version), gpu.capability);
    }
    return "";
}

std::string first_obstacle(const Gpus& gpus) {
    std::string first;
    for (const Gpu& gpu : gpus.all) {
        std::string found = obstacle(this_build(), gpus.driver_version, gpu);
        if (found.empty() && gpus.may_be_hidden) {
            return "";
        }
        if (first.empty()) {
            first = std::move(found);
        }
    }
    return first;
}

std::string why_a_gpu_is_unusable() {
    const Gpus& gpus = visible_gpus();
    if (std::string found = first_obstacle(gpus); !found.empty()) {
        return found;
    }
    const bool has_gpu = gpus.has_failed || !gpus.all.empty();
    return has_gpu && cuda_status().device_count == 0
               ? cuda_status().reason + "; check nvidia-smi, and restart after a driver's update"
               : "";
}

}  // namespace lightwell::core::cuda
