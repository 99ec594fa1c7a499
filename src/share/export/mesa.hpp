#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "gl/context_state.hpp"

/// The binary interface of EGL_MESA_gl_interop and GLX_MESA_gl_interop, for which Mesa installs no
/// header. The caller writes the version that it knows, and Mesa lowers that to its own.
namespace lightwell::share::mesa {

enum class Status : int {
    success,
    out_of_resources,
    out_of_host_memory,
    invalid_operation,
    invalid_version,
    invalid_display,
    invalid_context,
    invalid_target,
    invalid_object,
    invalid_level,
    unsupported,
};

enum class Usage : std::uint32_t { read_write, read_only, write_only };

struct DeviceReply {
    std::uint32_t version = 3;  ///< Version 4 leaves the PCI address out.
    std::uint32_t pci_segment = 0;
    std::uint32_t pci_bus = 0;
    std::uint32_t pci_device = 0;
    std::uint32_t pci_function = 0;
    std::uint32_t vendor_id = 0;
    std::uint32_t device_id = 0;
    // From version 2:
    std::uint32_t driver_data_size = 0;
    void* driver_data = nullptr;
    // From version 3:
    gl::Uuid uuid{};
};

struct ObjectRequest {
    std::uint32_t version = 2;
    std::uint32_t target = 0;
    std::uint32_t name = 0;
    std::uint32_t level = 0;
    Usage usage = Usage::read_write;
    std::uint32_t driver_data_capacity = 0;
    void* driver_data = nullptr;
};

struct ObjectReply {
    std::uint32_t version = 2;
    int descriptor = -1;
    std::uint32_t internal_format = 0;
    std::ptrdiff_t offset = 0;
    std::ptrdiff_t size = 0;
    std::uint32_t first_level = 0;
    std::uint32_t levels = 0;
    std::uint32_t first_layer = 0;
    std::uint32_t layers = 0;
    std::uint32_t driver_data_size = 0;
    // From version 2, which also leaves flushing to the caller:
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t depth = 0;
    std::uint32_t stride = 0;
    std::uint64_t modifier = 0;
};

/// For requests of version 2. For version 1, flush takes a `GLsync*` in its place.
struct FlushReply {
    std::uint32_t version = 1;
    void** sync = nullptr;
    int* fence = nullptr;
};

static_assert(sizeof(void*) != 8 || (sizeof(DeviceReply) == 56 && sizeof(ObjectRequest) == 32 &&
                                     sizeof(ObjectReply) == 80 && sizeof(FlushReply) == 24));

struct Interop {
    Status (*query_device)(void* display, void* context, DeviceReply*) = nullptr;
    Status (*export_object)(void* display, void* context, ObjectRequest*, ObjectReply*) = nullptr;
    /// Null in older versions of Mesa.
    Status (*flush)(void* display, void* context, unsigned count, ObjectRequest*, void*) = nullptr;
    /// A driver that has none crashes if it is asked for one.
    bool has_fences = false;
};

/// What the driver of the current context offers, be it hardware or software.
[[nodiscard]] std::optional<Interop> find_interop(const gl::ContextState& context);

/// While this is set, every context counts as Mesa's on hardware, with these functions. For tests.
[[nodiscard]] std::optional<Interop>& stand_in();

}  // namespace lightwell::share::mesa
