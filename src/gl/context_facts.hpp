#pragma once

#include <optional>
#include <string>

#include "gl/gpu_identity.hpp"

namespace lightwell::gl {

struct ContextFacts {
    std::string vendor;
    std::string renderer;
    std::string version;
    std::optional<Uuid> uuid;
};

/// Throws `unavailable` for a context that Lightwell cannot use.
[[nodiscard]] ContextFacts facts_of_current_context();

}  // namespace lightwell::gl
