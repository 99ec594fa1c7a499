#pragma once

#include <cerrno>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include <lightwell/core/error.hpp>

namespace lightwell::core {

/// A failure that ends by itself, with nothing for the program to mend.
class PassingError : public Error {
public:
    using Error::Error;
};

/// Throws an `Error`. A message is one line, starts in lower case and has no full stop.
template <class... Args>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<Args...> format, Args&&... args) {
    throw Error(kind, fmt::vformat(format, fmt::make_format_args(args...)));
}

/// Passes a message to the warning handler. Safe in a destructor.
void warn(std::string_view message) noexcept;

/// For clean-up, which must not throw.
template <class Action>
void warn_on_failure(const Action& action) noexcept {
    try {
        action();
    } catch (const std::exception& error) {
        warn(error.what());
    }
}

/// A user's text in single quotes, escaped and cut short so that a message stays one line.
[[nodiscard]] std::string quote(std::string_view text);

/// Such as "640 bytes" or "1.5 GiB".
[[nodiscard]] std::string format_bytes(std::int64_t bytes);

/// The system's words for an error number.
[[nodiscard]] std::string system_reason(int number = errno);

}  // namespace lightwell::core
