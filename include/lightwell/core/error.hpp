#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lightwell {

enum class ErrorKind {
    invalid_argument,  ///< A value that the function does not accept.
    too_large,         ///< Input past a documented limit.
    misuse,            ///< A call that is not allowed in the object's present state.
    unavailable,       ///< A driver, device, display or library is missing.
    out_of_memory,     ///< An allocation failed, on the host or a device.
    bad_file,          ///< A file's contents are damaged or not supported.
    io,                ///< The system could not read or write a file.
    cuda,              ///< The CUDA driver reported a failure.
    graphics,          ///< OpenGL, EGL or the window system reported a failure.
    opencl,            ///< An OpenCL driver reported a failure.
};

/// What Lightwell throws. `what()` is one line that names the cause.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message);

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

private:
    ErrorKind kind_;
};

/// Receives warnings: fallbacks that cost speed, and failures during clean-up. It may be called on
/// any thread that uses Lightwell.
using WarningHandler = std::function<void(std::string_view message)>;

/// Returns the previous handler. An empty handler restores the default, which prints to stderr.
WarningHandler set_warning_handler(WarningHandler handler);

}  // namespace lightwell
