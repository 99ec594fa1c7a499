#pragma once

#include <optional>
#include <variant>

#include <lightwell/share/export.hpp>
#include <lightwell/share/opencl.hpp>

#include "capi/boundary.hpp"

/// What the files for sharing have in common.
namespace lightwell::capi {

struct ContextObject {
    static constexpr std::string_view noun = "a context";
    gl::Context context;
    /// Kept from the first query, as callers point into it.
    std::optional<DeviceInfo> device{};
};

struct SharedObject {
    static constexpr std::string_view noun = "a shared object";
    std::variant<Buffer, Texture> shared;
    opencl::Bridge bridge;  ///< For the OpenCL arrays that are written into a texture.
};

struct MappingObject {
    static constexpr std::string_view noun = "a mapping";
    ~MappingObject();

    Mapping of_buffer;
    ImageMapping of_image;
    bool is_ring_slot = false;
};

/// Its bytes.
[[nodiscard]] lightwell_array array_of(const MappedBuffer& buffer);

/// With no descriptor yet.
[[nodiscard]] lightwell_memory from_layout(const MemoryLayout& layout);

inline Access to_access(std::uint32_t access) {
    switch (access) {
        case LIGHTWELL_ACCESS_READ_WRITE: return Access::write;
        case LIGHTWELL_ACCESS_READ_ONLY: return Access::read;
        case LIGHTWELL_ACCESS_WRITE_ONLY: return Access::overwrite;
        default: reject("{} is not a LIGHTWELL_ACCESS_", access);
    }
}

constexpr std::uint32_t bit_if(bool holds, std::uint32_t bit) {
    return holds ? bit : 0;
}

}  // namespace lightwell::capi
