#include "share/doctor/doctor.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/cuda/fitness.hpp"
#include "core/cuda/gpus.hpp"
#include "core/errors.hpp"
#include "core/opencl/operations.hpp"
#include "core/shared_library.hpp"
#include "gl/context_state.hpp"
#include "share/route/settings.hpp"

namespace lightwell {

using Status = Finding::Status;

Finding share::finding_from(Status status, std::string_view message, std::string_view fallback) {
    const std::size_t end = message.find("; ");
    return {status, std::string(message.substr(0, end)),
            std::string(end == std::string_view::npos ? fallback : message.substr(end + 2))};
}

Finding share::finding_from(const std::exception& error) {
    const auto* ours = dynamic_cast<const Error*>(&error);
    const bool is_missing = ours != nullptr && ours->kind() == ErrorKind::unavailable;
    return finding_from(is_missing ? Status::unavailable : Status::failed, error.what(),
                        "look the error up in docs/troubleshooting.md");
}

namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::vector<std::pair<std::string, std::string>> list_environment() {
    std::vector<std::pair<std::string, std::string>> found;
    for (const char* name : {"LIGHTWELL_ROUTE",
                             "LIGHTWELL_STRICT",
                             "LIGHTWELL_DISABLE",
                             "CUDA_VISIBLE_DEVICES",
                             "CUDA_DEVICE_ORDER",
                             "CUDA_LAUNCH_BLOCKING",
                             "NVIDIA_DRIVER_CAPABILITIES",
                             "DISPLAY",
                             "WAYLAND_DISPLAY",
                             "__NV_PRIME_RENDER_OFFLOAD",
                             "__GLX_VENDOR_LIBRARY_NAME",
                             "__EGL_VENDOR_LIBRARY_FILENAMES",
                             "__EGL_VENDOR_LIBRARY_DIRS",
                             "__GL_SYNC_TO_VBLANK",
                             "LIBGL_ALWAYS_SOFTWARE",
                             "MESA_GL_VERSION_OVERRIDE",
                             "MESA_GLES_VERSION_OVERRIDE",
                             "VK_DRIVER_FILES",
                             "VK_ICD_FILENAMES",
                             "OCL_ICD_VENDORS",
                             "OCL_ICD_FILENAMES"}) {
        // An empty value counts: CUDA_VISIBLE_DEVICES="" hides every GPU.
        if (const char* value = std::getenv(name)) {
            found.emplace_back(name, value);
        }
    }
    return found;
}

Finding check_settings() {
    try {
        (void)share::route_from_environment();
        (void)share::strict_from_environment();
        (void)share::is_disabled(share::Capability::import);
        return {Status::ok, "understood", ""};
    } catch (const Error& error) {
        return share::finding_from(error);
    }
}

Finding check_devices(int count, const std::string& reason, std::string_view remedy) {
    if (count > 0) {
        return {Status::ok, fmt::format("{} device{}", count, count == 1 ? "" : "s"), ""};
    }
    return share::finding_from(Status::unavailable, reason, remedy);
}

Finding check_cuda() {
    const core::cuda::Gpus& gpus = core::cuda::visible_gpus();
    if (const std::string found = core::cuda::why_a_gpu_is_unusable(); !found.empty()) {
        return share::finding_from(Status::failed, found, "");
    }
    Finding finding = check_devices(
        cuda_status().device_count, cuda_status().reason,
        "to use a GPU, install NVIDIA's driver and check nvidia-smi; a container needs --gpus all");
    if (!finding.ok()) {
        return finding;
    }
    for (const core::cuda::Gpu& gpu : gpus.all) {
        if (code_for(core::cuda::this_build(), gpu.capability) == core::cuda::Code::ptx) {
            finding.detail +=
                fmt::format("; only PTX for {}, so the first frame is slow", gpu.name);
        }
        if (!gpu.shares_managed_memory) {
            finding.detail +=
                fmt::format("; managed memory is unsafe beside a live view on {}", gpu.name);
        }
    }
    return finding;
}

Finding check_opencl() {
    return check_devices(opencl_status().device_count, opencl_status().reason,
                         "install an OpenCL driver");
}

/// Asks through XCB, as Xlib ends the process when a connection breaks. Empty without XCB.
std::optional<bool> x_server_answers() {
    const auto xcb = core::SharedLibrary::open("libxcb.so.1");
    void* (*connect)(const char*, int*) = nullptr;
    int (*has_error)(void*) = nullptr;
    void (*disconnect)(void*) = nullptr;
    if (!xcb.load("xcb_connect", connect) || !xcb.load("xcb_connection_has_error", has_error) ||
        !xcb.load("xcb_disconnect", disconnect)) {
        return std::nullopt;
    }
    void* connection = connect(nullptr, nullptr);
    const bool answers = has_error(connection) == 0;
    disconnect(connection);
    return answers;
}

Finding check_display() {
    const std::string x11 = variable("DISPLAY");
    const std::string wayland = variable("WAYLAND_DISPLAY");
    const std::optional<bool> answers = x11.empty() ? std::nullopt : x_server_answers();
    if (answers.value_or(false)) {
        return {Status::ok, "the X server at " + core::quote(x11) + " answers", ""};
    }
    if (!wayland.empty()) {
        return {Status::ok, "Wayland at " + core::quote(wayland) + ", not tried", ""};
    }
    if (x11.empty()) {
        return {Status::unavailable, "neither DISPLAY nor WAYLAND_DISPLAY is set",
                "for a window, run on a desktop or under xvfb-run; pictures need no display"};
    }
    if (!answers) {
        return {Status::unavailable, "X11's client library libxcb.so.1 is missing",
                "install libxcb1"};
    }
    return {Status::unavailable, "no X server accepts a connection at " + core::quote(x11),
            "check DISPLAY and XAUTHORITY"};
}

Finding check_glfw() {
    constexpr const char* remedy = "for a window, install GLFW 3.3 or later (libglfw3)";
    const auto bundled = core::SharedLibrary::open("liblightwell-glfw.so");
    const auto library = bundled ? bundled : core::SharedLibrary::open("libglfw.so.3");
    void (*get_version)(int*, int*, int*) = nullptr;
    if (!library.load("glfwGetVersion", get_version)) {
        return {Status::unavailable, fmt::format("there is no GLFW ({})", library.failure()),
                remedy};
    }
    int major = 0;
    int minor = 0;
    int patch = 0;
    get_version(&major, &minor, &patch);
    const std::string version = fmt::format("version {}.{}.{}", major, minor, patch);
    return major == 3 && minor < 3 ? Finding{Status::unavailable, version + " is too old", remedy}
                                   : Finding{Status::ok, version, ""};
}

bool is_on_gpu_of(const gl::Context& context, Device opencl) {
    const std::optional<gl::Uuid> gpu = core::opencl::device_uuid(opencl.index);
    return gpu && gpu == gl::ContextState::of(context).facts().uuid;
}

DeviceDiagnosis check_device(Device device, const gl::Context* given, bool with_trials) {
    DeviceDiagnosis result;
    result.device = device;
    try {
        result.name = device_name(device);
        const gl::Context context = given != nullptr ? *given : gl::Context::headless(device);
        const gl::CurrentScope scope(context);
        result.opengl.detail = fmt::format("{} through {}", context.renderer(),
                                           context.api() == gl::Api::egl ? "EGL" : "GLX");
        result.gl_vendor = context.vendor();
        result.gl_renderer = context.renderer();
        result.gl_version = context.version();
        result.same_gpu = device.kind == DeviceKind::opencl ? is_on_gpu_of(context, device)
                                                            : context.cuda_device() == device;
        if (with_trials) {
            result.trials = share::run_trials(context, device);
        }
    } catch (const std::exception& error) {
        result.opengl = share::finding_from(error);
    }
    return result;
}

Diagnosis check_all(const gl::Context* context) {
    Diagnosis result{check_cuda(),
                     check_opencl(),
                     check_display(),
                     check_glfw(),
                     check_settings(),
                     list_environment(),
                     {}};
    for (const auto& [kind, count] : {std::pair{DeviceKind::cuda, cuda_status().device_count},
                                      {DeviceKind::opencl, opencl_status().device_count},
                                      {DeviceKind::cpu, 1}}) {
        for (int index = 0; index < count; ++index) {
            // With a bad setting, every trial would only repeat its message.
            result.devices.push_back(check_device({kind, index}, context, result.settings.ok()));
        }
    }
    return result;
}

}  // namespace

bool Diagnosis::ok() const {
    const auto is_fine = [](const Trial& trial) {
        return trial.automatic ? trial.finding.ok() : trial.finding.status != Status::failed;
    };
    return cuda.status != Status::failed && settings.ok() &&
           std::ranges::all_of(devices, [&](const DeviceDiagnosis& each) {
               return each.opengl.ok() && std::ranges::all_of(each.trials, is_fine);
           });
}

Diagnosis diagnose() {
    return check_all(nullptr);
}

Diagnosis diagnose(const gl::Context& context) {
    return check_all(&context);
}

}  // namespace lightwell
