#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lightwell/core/stream.hpp>
#include <lightwell/gl/context.hpp>

namespace lightwell {

/// How an object's memory gets between OpenGL and a compute device.
enum class Route : std::uint8_t {
    undecided,    ///< The object has not met a device yet.
    registered,   ///< CUDA or OpenCL maps the memory that OpenGL allocated.
    imported,     ///< OpenGL uses memory that Lightwell allocated for CUDA or OpenCL.
    host_mapped,  ///< The CPU, or OpenCL on it, addresses OpenGL's memory.
    staged,       ///< Counted copies through the host.
};

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(Route route);

/// Why a route cannot be taken.
struct Refusal {
    Route route = Route::undecided;
    std::string reason;
    std::string remedy;
};

struct RouteReport {
    Route route = Route::undecided;
    std::string reason;
    std::vector<Refusal> refused;  ///< The better routes that were tried first.
};

struct ShareOptions {
    /// Takes this route, or throws `unavailable`. It overrides LIGHTWELL_ROUTE.
    std::optional<Route> route{};
    /// Throws `unavailable` rather than take `staged`. LIGHTWELL_STRICT=1 does so everywhere.
    bool strict = false;
    /// For a buffer that Lightwell creates: takes only routes on which the memory keeps one
    /// address, and can outlive the buffer through `MappedBuffer::memory_owner()`.
    bool lasting_memory = false;
};

/// Sets a route up for a small buffer, and returns why that failed, or nothing if it worked.
/// It moves no data. The context must be current.
[[nodiscard]] std::optional<Refusal> check_route(const gl::Context& context, Stream stream,
                                                 Route route);

}  // namespace lightwell
