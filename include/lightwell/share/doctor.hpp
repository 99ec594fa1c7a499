#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lightwell/share/route.hpp>

namespace lightwell {

/// The answer to one question about the machine.
struct Finding {
    enum class Status : std::uint8_t {
        ok,
        unavailable,  ///< Something is missing or switched off.
        failed,       ///< It is there, and gave an error or wrong data.
    };

    Status status = Status::ok;
    std::string detail;  ///< What was found; unless `ok`, the cause.
    std::string remedy;  ///< Empty if `ok`.

    [[nodiscard]] bool ok() const { return status == Status::ok; }
};

/// A small transfer, with every byte compared.
struct Trial {
    /// "buffer" and "texture" go both ways. "ring" carries more frames than it has slots, and
    /// "semaphores" is a ring that must be ordered by them. "bridge" brings an OpenCL array to
    /// where figures read it.
    std::string object;
    /// Whether Lightwell chose the route, as it does for a program that asks for none.
    bool automatic = false;
    Route route = Route::undecided;  ///< `undecided` if it could choose none.
    Finding finding;
};

struct DeviceDiagnosis {
    Device device;
    std::string name;
    Finding opengl;
    // Empty without OpenGL.
    std::string gl_vendor;
    std::string gl_renderer;
    std::string gl_version;
    /// Whether OpenGL runs on this very GPU. False for the CPU.
    bool same_gpu = false;
    std::vector<Trial> trials;
};

/// What works on this machine, what does not, and why. docs/troubleshooting.md explains it.
struct Diagnosis {
    /// `failed` if there is a GPU that this build cannot use.
    Finding cuda;
    Finding opencl;
    // Only windows need these two.
    Finding display;
    Finding glfw;
    /// Whether Lightwell understands its own environment variables.
    Finding settings;
    /// The variables that are set and steer Lightwell, CUDA or OpenGL, with their values.
    std::vector<std::pair<std::string, std::string>> environment;
    /// Each CUDA device, each OpenCL device, then the CPU.
    std::vector<DeviceDiagnosis> devices;

    /// Whether every device reaches OpenGL by the routes that Lightwell chooses, and nothing
    /// failed. A machine with no GPU or no display can be `ok`.
    [[nodiscard]] bool ok() const;
};

/// Tries every route from every device, each with a headless context of its own. A missing driver
/// or library is a finding, not an error. It takes about a second for each GPU.
[[nodiscard]] Diagnosis diagnose();

/// The same, with your context for every device.
[[nodiscard]] Diagnosis diagnose(const gl::Context& context);

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(Finding::Status status);

/// A page for people, which ends in a newline.
[[nodiscard]] std::string to_string(const Diagnosis& diagnosis);

/// One JSON object with the same field names, `ok`, and Lightwell's `version`.
[[nodiscard]] std::string to_json(const Diagnosis& diagnosis);

}  // namespace lightwell
