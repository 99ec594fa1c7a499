#include <lightwell/core/version.hpp>

namespace lightwell {

std::string_view version() noexcept {
    return LIGHTWELL_VERSION;
}

}  // namespace lightwell
