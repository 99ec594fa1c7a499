#include <epoxy/gl.h>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include <lightwell/share/export.hpp>

#include "core/shared_library.hpp"
#include "share/export/mesa.hpp"
#include "share/export/platform.hpp"
#include "share/route/rules.hpp"

namespace lightwell {
namespace {

std::optional<std::uint32_t> if_known(std::uint32_t id) {
    return id != 0 && id <= 0xFFFF ? std::optional(id) : std::nullopt;
}

void ask_mesa(const share::mesa::Interop& interop, const gl::Binding& binding, DeviceInfo& info) {
    // A driver with no data leaves the size as it is, so no struct of its own must have this one.
    constexpr std::uint32_t capacity = 4093;
    std::vector<std::uint8_t> data(capacity);
    share::mesa::DeviceReply reply{.driver_data_size = capacity, .driver_data = data.data()};
    if (interop.query_device(binding.display, binding.context, &reply) !=
        share::mesa::Status::success) {
        return;
    }
    info.vendor_id = if_known(reply.vendor_id);
    info.device_id = if_known(reply.device_id);
    const PciAddress pci{reply.pci_segment, reply.pci_bus, reply.pci_device, reply.pci_function};
    if (pci != PciAddress{} && pci.bus <= 0xFF) {
        info.pci = pci;
    }
    if (reply.version >= 2 && reply.driver_data_size < capacity) {
        info.driver_data.assign(data.begin(), data.begin() + reply.driver_data_size);
    }
    if (reply.version >= 3 && reply.uuid != DeviceUuid{}) {
        info.uuid = reply.uuid;
    }
}

/// Neither OpenGL nor CUDA tells a GPU's device id, so this asks NVIDIA's management library.
void ask_nvml(const DeviceUuid& uuid, DeviceInfo& info) {
    struct Pci {
        std::array<char, 16> short_name;
        unsigned segment, bus, device, ids, subsystem_ids;
        std::array<char, 32> name;
    };
    int (*start)() = nullptr;
    int (*stop)() = nullptr;
    int (*find)(const char*, void**) = nullptr;
    int (*describe)(void*, Pci*) = nullptr;
    const auto library = core::SharedLibrary::open("libnvidia-ml.so.1");
    if (!library || !library.load("nvmlInit_v2", start) || !library.load("nvmlShutdown", stop) ||
        !library.load("nvmlDeviceGetHandleByUUID", find) ||
        !library.load("nvmlDeviceGetPciInfo_v3", describe) || start() != 0) {
        return;
    }
    std::string name = fmt::format("GPU-{:02x}", fmt::join(uuid, ""));
    for (const std::size_t place : {12, 17, 22, 27}) {
        name.insert(place, 1, '-');
    }
    void* gpu = nullptr;
    Pci pci{};
    if (find(name.c_str(), &gpu) == 0 && describe(gpu, &pci) == 0) {
        pci.name.back() = '\0';
        const char* dot = std::strrchr(pci.name.data(), '.');
        const auto function = dot != nullptr ? std::strtoul(dot + 1, nullptr, 16) : 0;
        info.pci = {pci.segment, pci.bus, pci.device, static_cast<std::uint32_t>(function)};
        info.device_id = if_known(pci.ids >> 16);
    }
    stop();
}

}  // namespace

DeviceInfo query_device(const gl::Context& context) {
    const gl::ContextState& state = share::current_state(context, "query_device");
    DeviceInfo info{.uuid = state.facts().uuid};
    if (const auto interop = share::mesa::find_interop(state)) {
        ask_mesa(*interop, state.binding(), info);
    } else if (share::platform_of(state) == share::Platform::nvidia) {
        info.vendor_id = 0x10DE;
        if (info.uuid) {
            ask_nvml(*info.uuid, info);
            info.driver_data.resize(GL_UUID_SIZE_EXT);
            glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, info.driver_data.data());
        }
    }
    return info;
}

}  // namespace lightwell
