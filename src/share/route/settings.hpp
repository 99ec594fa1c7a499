#pragma once

#include <cstdint>
#include <optional>

#include <lightwell/share/route.hpp>

/// The environment's say. It is read whenever a route is chosen, never for each frame. A value
/// that is not understood throws `invalid_argument`.
namespace lightwell::share {

enum class Capability : std::uint8_t {
    registration,
    image_registration,
    import,
    semaphores,
    host_mapping,
    pinned_memory,
    texture_extensions,
    cuda_memory,
};

/// LIGHTWELL_ROUTE.
[[nodiscard]] std::optional<Route> route_from_environment();

/// LIGHTWELL_STRICT.
[[nodiscard]] bool strict_from_environment();

/// Whether LIGHTWELL_DISABLE lists it.
[[nodiscard]] bool is_disabled(Capability capability);

/// Throws a `Refused` if LIGHTWELL_DISABLE lists it.
void require_enabled(Capability capability);

}  // namespace lightwell::share
