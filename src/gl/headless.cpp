#include "gl/headless.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

#include "core/errors.hpp"
#include "core/opencl/operations.hpp"
#include "core/shared_library.hpp"
#include "gl/egl.hpp"
#include "gl/gpu_identity.hpp"

namespace lightwell::gl {
namespace {

namespace fs = std::filesystem;

constexpr EGLint egl_device_uuid = 0x335C;
using QueryDeviceBinary = EGLBoolean (*)(EGLDeviceEXT, EGLint, EGLint, void*, EGLint*);

template <class Function>
Function extension_function(const char* name) {
    return reinterpret_cast<Function>(egl().GetProcAddress(name));
}

bool has_client_extension(const char* name) {
    return epoxy_extension_in_string(egl().QueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), name);
}

bool has_device_extension(EGLDeviceEXT device, const char* name) {
    const auto query =
        extension_function<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    return epoxy_extension_in_string(query(device, EGL_EXTENSIONS), name);
}

bool is_wanted(EGLDeviceEXT device, Device wanted, const Uuid& wanted_uuid) {
    if (has_device_extension(device, "EGL_EXT_device_persistent_id")) {
        Uuid uuid{};
        EGLint size = 0;
        const auto query = extension_function<QueryDeviceBinary>("eglQueryDeviceBinaryEXT");
        if (query != nullptr &&
            query(device, egl_device_uuid, sizeof uuid, uuid.data(), &size) == EGL_TRUE) {
            return uuid == wanted_uuid;
        }
    }
    EGLAttrib answer = -1;
    return wanted.kind == DeviceKind::cuda && has_device_extension(device, "EGL_NV_device_cuda") &&
           extension_function<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT")(
               device, EGL_CUDA_DEVICE_NV, &answer) == EGL_TRUE &&
           answer == wanted.index;
}

/// Best first: the wanted GPU, other hardware, software.
std::vector<EGLDeviceEXT> devices_for(Device wanted, const Uuid& uuid) {
    if (!has_client_extension("EGL_EXT_platform_device")) {
        return {};
    }
    std::vector<EGLDeviceEXT> devices(128);
    EGLint count = 0;
    extension_function<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(
        static_cast<EGLint>(devices.size()), devices.data(), &count);
    devices.resize(count);
    std::ranges::stable_partition(devices, [](EGLDeviceEXT device) {
        return !has_device_extension(device, "EGL_MESA_device_software");
    });
    if (uuid != Uuid{}) {
        std::ranges::stable_partition(
            devices, [&](EGLDeviceEXT device) { return is_wanted(device, wanted, uuid); });
    }
    return devices;
}

/// The display is never terminated: EGL gives the user's program the very same one.
Binding create_on(EGLenum platform, void* native) {
    EGLDisplay display = extension_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>(
        "eglGetPlatformDisplayEXT")(platform, native, nullptr);
    if (display == EGL_NO_DISPLAY || egl().Initialize(display, nullptr, nullptr) != EGL_TRUE) {
        return {};
    }
    const EGLenum users_api = egl().QueryAPI();
    egl().BindAPI(EGL_OPENGL_API);
    EGLContext context = EGL_NO_CONTEXT;
    for (const EGLint version : {45, 33}) {
        const std::array attributes{EGL_CONTEXT_MAJOR_VERSION,
                                    version / 10,
                                    EGL_CONTEXT_MINOR_VERSION,
                                    version % 10,
                                    EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                    EGL_NONE};
        if (context == EGL_NO_CONTEXT) {
            context = egl().CreateContext(display, nullptr, EGL_NO_CONTEXT, attributes.data());
        }
    }
    egl().BindAPI(users_api);
    return {Api::egl, display, context};
}

/// The files through which the EGL loader finds drivers, by the loader's own rules.
std::vector<fs::path> vendor_files() {
    const char* files = std::getenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    const char* folders = std::getenv("__EGL_VENDOR_LIBRARY_DIRS");
    if (folders == nullptr) {
        folders = "/etc/glvnd/egl_vendor.d:/usr/share/glvnd/egl_vendor.d";
    }
    std::istringstream list(files != nullptr ? files : folders);
    std::vector<fs::path> found;
    std::error_code ignored;
    for (std::string path; std::getline(list, path, ':');) {
        if (fs::is_regular_file(path, ignored)) {
            found.emplace_back(path);
        }
        for (const auto& entry : fs::directory_iterator(path, ignored)) {
            if (entry.path().extension() == ".json") {
                found.push_back(entry.path());
            }
        }
    }
    return found;
}

[[noreturn]] void explain_failure(Device device) {
    const std::string nvidia =
        device.kind == DeviceKind::cuda ? what_nvidia_gl_lacks(Api::egl) : "";
    if (!nvidia.empty()) {
        core::fail(ErrorKind::unavailable, "cannot make an OpenGL context: {}", nvidia);
    }
    const auto files = vendor_files();
    if (files.empty()) {
        core::fail(ErrorKind::unavailable,
                   "cannot make an OpenGL context: there is no EGL vendor file in "
                   "/usr/share/glvnd/egl_vendor.d; install libegl-mesa0 or your GPU's EGL driver");
    }
    core::fail(ErrorKind::unavailable,
               "cannot make an OpenGL context: no EGL driver offers OpenGL 3.3 without a display; "
               "check that the library named in {} is installed (for Mesa, libgl1-mesa-dri too)",
               core::quote(files.front().string()));
}

}  // namespace

Binding create_headless(Device device) {
    Uuid uuid{};
    if (device.kind == DeviceKind::cuda) {
        uuid = uuid_of_cuda_device(device.index);
    } else if (device.kind == DeviceKind::opencl) {
        uuid = core::opencl::device_uuid(device.index).value_or(Uuid{});
    }
    (void)egl();
    require_gl_library();
    Binding binding;
    for (EGLDeviceEXT candidate : devices_for(device, uuid)) {
        if (binding.context == nullptr) {
            binding = create_on(EGL_PLATFORM_DEVICE_EXT, candidate);
        }
    }
    if (binding.context == nullptr && has_client_extension("EGL_MESA_platform_surfaceless")) {
        binding = create_on(EGL_PLATFORM_SURFACELESS_MESA, nullptr);
    }
    if (binding.context == nullptr) {
        explain_failure(device);
    }
    return binding;
}

void destroy_headless(const Binding& binding) noexcept {
    if (const Egl* functions = egl_if_loaded()) {
        functions->DestroyContext(binding.display, binding.context);
    }
}

std::string what_nvidia_gl_lacks(Api api) {
    const char* library = api == Api::egl ? "libEGL_nvidia.so.0" : "libGLX_nvidia.so.0";
    if (!core::SharedLibrary::open(library)) {
        return fmt::format(
            "NVIDIA's OpenGL library {} is missing; install the driver's GL package, or start the "
            "container with NVIDIA_DRIVER_CAPABILITIES=all (WSL2 has none)",
            library);
    }
    const auto is_nvidias = [](const fs::path& file) {
        return file.filename().string().find("nvidia") != std::string::npos;
    };
    if (api == Api::egl && std::ranges::none_of(vendor_files(), is_nvidias)) {
        return "there is no EGL vendor file for NVIDIA; put the driver's 10_nvidia.json in "
               "/usr/share/glvnd/egl_vendor.d, or name it in __EGL_VENDOR_LIBRARY_FILENAMES";
    }
    return "";
}

}  // namespace lightwell::gl
