#pragma once

#include <optional>

#include <lightwell/share/export.hpp>

#include "capi/boundary.hpp"

/// What sharing and export have in common.
namespace lightwell::capi {

struct ContextObject {
    static constexpr std::string_view noun = "a context";
    gl::Context context;
    /// Kept from the first query, as callers point into it.
    std::optional<DeviceInfo> device{};
};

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
