#include "share/route/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>

#include "core/errors.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {
namespace {

/// In the order of `Capability`.
constexpr std::array<std::string_view, 8> capability_names{
    "registration",  "image_registration", "import",     "semaphores", "host_mapping",
    "pinned_memory", "texture_extensions", "cuda_memory"};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace

std::optional<Route> route_from_environment() {
    const std::string value = variable("LIGHTWELL_ROUTE");
    if (value.empty() || value == "auto") {
        return std::nullopt;
    }
    for (const Route route :
         {Route::registered, Route::imported, Route::host_mapped, Route::staged}) {
        if (value == to_string(route)) {
            return route;
        }
    }
    core::fail(ErrorKind::invalid_argument,
               "LIGHTWELL_ROUTE is {}; it takes auto, registered, imported, host_mapped or staged",
               core::quote(value));
}

bool strict_from_environment() {
    const std::string value = variable("LIGHTWELL_STRICT");
    if (!value.empty() && value != "0" && value != "1") {
        core::fail(ErrorKind::invalid_argument, "LIGHTWELL_STRICT is {}; it takes 0 or 1",
                   core::quote(value));
    }
    return value == "1";
}

bool is_disabled(Capability capability) {
    std::istringstream list(variable("LIGHTWELL_DISABLE"));
    bool listed = false;
    for (std::string name; std::getline(list, name, ',');) {
        if (!name.empty() && std::ranges::count(capability_names, name) == 0) {
            core::fail(ErrorKind::invalid_argument,
                       "LIGHTWELL_DISABLE lists {}; it takes any of {}", core::quote(name),
                       fmt::join(capability_names, ","));
        }
        listed = listed || name == capability_names.at(static_cast<std::size_t>(capability));
    }
    return listed;
}

void require_enabled(Capability capability) {
    if (is_disabled(capability)) {
        throw Refused(fmt::format("LIGHTWELL_DISABLE lists {}",
                                  capability_names.at(static_cast<std::size_t>(capability))),
                      "take it out of that variable");
    }
}

}  // namespace lightwell::share
