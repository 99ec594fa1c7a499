#pragma once

#include <exception>

#include <lightwell/share/doctor.hpp>

namespace lightwell::share {

/// Splits a message of the usual form, "cause; remedy". One with no remedy gets `fallback`.
[[nodiscard]] Finding finding_from(Finding::Status status, std::string_view message,
                                   std::string_view fallback);
[[nodiscard]] Finding finding_from(const std::exception& error);

/// The context must be current.
[[nodiscard]] std::vector<Trial> run_trials(const gl::Context& context, Device device);

}  // namespace lightwell::share
