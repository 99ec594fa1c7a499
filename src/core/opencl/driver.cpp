#include "core/opencl/driver.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "core/errors.hpp"
#include "core/fork_watch.hpp"
#include "core/opencl/operations.hpp"
#include "core/shared_library.hpp"

namespace lightwell {
namespace core::opencl {
namespace {

std::atomic<bool> is_exiting;
ForkWatch drivers_process;

struct Loaded {
    Driver driver;
    bool usable = false;
    OpenClStatus status;
    std::mutex mutex;
    /// Every platform's, and then any that a user's queue has shown.
    std::vector<cl_device_id> devices;
};

std::vector<cl_device_id> list_devices(const Driver& cl) {
    constexpr cl_uint most = 64;
    std::array<cl_platform_id, most> platforms{};
    std::vector<cl_device_id> devices;
    (void)cl.clGetPlatformIDs(most, platforms.data(), nullptr);
    for (cl_platform_id platform : platforms) {
        std::array<cl_device_id, most> found{};
        cl_uint count = 0;
        if (platform != nullptr && cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, most,
                                                     found.data(), &count) == CL_SUCCESS) {
            devices.insert(devices.end(), found.begin(), found.begin() + std::min(count, most));
        }
    }
    return devices;
}

void load(Loaded& into) {
    // A Python wheel brings a loader of its own, under another name, and maybe drivers with it.
    SharedLibrary library = SharedLibrary::loaded_with_prefix("libOpenCL");
    if (!library) {
        library = SharedLibrary::open("libOpenCL.so.1");
    }
    into.usable = true;
#define LIGHTWELL_LOAD(name) into.usable &= library.load(#name, into.driver.name);
    LIGHTWELL_OPENCL_FUNCTIONS(LIGHTWELL_LOAD)
#undef LIGHTWELL_LOAD
    if (!into.usable) {
        into.status.reason =
            fmt::format("there is no loader for OpenCL 1.2 ({}); install ocl-icd-libopencl1",
                        library ? "the one found is older" : library.failure());
        return;
    }
    library.load("clCreateBufferWithProperties", into.driver.clCreateBufferWithProperties);
    into.devices = list_devices(into.driver);
    into.status.device_count = static_cast<int>(into.devices.size());
    if (into.devices.empty()) {
        into.status.reason =
            "no OpenCL driver offers a device; install your GPU's, or pocl-opencl-icd for the CPU, "
            "and check /etc/OpenCL/vendors";
    }
    // Exit handlers run last first, so this one runs before those of the drivers just started.
    (void)std::atexit([] { is_exiting = true; });
    drivers_process.start();
}

Loaded& loaded() {
    // Never destroyed: the user's static objects may outlive it.
    static Loaded* const instance = [] {
        auto* fresh = new Loaded;
        load(*fresh);
        return fresh;
    }();
    return *instance;
}

std::string device_text(cl_device_id device, cl_device_info name) {
    std::size_t size = 0;
    check(driver().clGetDeviceInfo(device, name, 0, nullptr, &size), "describe a device");
    std::string text(size, '\0');
    check(driver().clGetDeviceInfo(device, name, size, text.data(), nullptr), "describe a device");
    text.resize(std::min(text.find('\0'), size));
    return text;
}

}  // namespace

Driver& driver() {
    if (!loaded().usable) {
        fail(ErrorKind::unavailable, "{}", loaded().status.reason);
    }
    return loaded().driver;
}

bool is_gone() noexcept {
    return is_exiting || drivers_process.is_in_child();
}

std::string error_name(cl_int status) {
#define LIGHTWELL_ERROR(name) \
    case name: return #name;
    switch (status) {
        LIGHTWELL_ERROR(CL_DEVICE_NOT_AVAILABLE)
        LIGHTWELL_ERROR(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        LIGHTWELL_ERROR(CL_OUT_OF_RESOURCES)
        LIGHTWELL_ERROR(CL_OUT_OF_HOST_MEMORY)
        LIGHTWELL_ERROR(CL_IMAGE_FORMAT_NOT_SUPPORTED)
        LIGHTWELL_ERROR(CL_MAP_FAILURE)
        LIGHTWELL_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        LIGHTWELL_ERROR(CL_INVALID_VALUE)
        LIGHTWELL_ERROR(CL_INVALID_DEVICE)
        LIGHTWELL_ERROR(CL_INVALID_CONTEXT)
        LIGHTWELL_ERROR(CL_INVALID_COMMAND_QUEUE)
        LIGHTWELL_ERROR(CL_INVALID_HOST_PTR)
        LIGHTWELL_ERROR(CL_INVALID_MEM_OBJECT)
        LIGHTWELL_ERROR(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
        LIGHTWELL_ERROR(CL_INVALID_IMAGE_SIZE)
        LIGHTWELL_ERROR(CL_INVALID_OPERATION)
        LIGHTWELL_ERROR(CL_INVALID_GL_OBJECT)
        LIGHTWELL_ERROR(CL_INVALID_BUFFER_SIZE)
        LIGHTWELL_ERROR(CL_INVALID_PROPERTY)
        LIGHTWELL_ERROR(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR)
        default: return fmt::format("error {}", status);
    }
#undef LIGHTWELL_ERROR
}

void check(cl_int status, std::string_view action) {
    if (status != CL_SUCCESS) {
        const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                                  status == CL_OUT_OF_HOST_MEMORY ||
                                  status == CL_INVALID_BUFFER_SIZE;
        fail(lacks_memory ? ErrorKind::out_of_memory : ErrorKind::opencl, "OpenCL cannot {} ({})",
             action, error_name(status));
    }
}

cl_device_id device_at(int index) {
    Loaded& all = loaded();
    const std::scoped_lock lock(all.mutex);
    if (all.devices.empty()) {
        fail(ErrorKind::unavailable, "{}", all.status.reason);
    }
    if (index < 0 || index >= std::ssize(all.devices)) {
        fail(ErrorKind::unavailable, "there is no device opencl:{}; the last is opencl:{}", index,
             all.devices.size() - 1);
    }
    return all.devices[index];
}

int index_of(cl_device_id device) {
    while (auto* parent =
               ask<cl_device_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PARENT_DEVICE)) {
        device = parent;
    }
    Loaded& all = loaded();
    const std::scoped_lock lock(all.mutex);
    const auto index = std::ranges::find(all.devices, device) - all.devices.begin();
    if (index == std::ssize(all.devices)) {
        all.devices.push_back(device);
    }
    return static_cast<int>(index);
}

bool has_extension(cl_device_id device, std::string_view name) {
    const std::string list = ' ' + device_text(device, CL_DEVICE_EXTENSIONS) + ' ';
    return list.find(fmt::format(" {} ", name)) != std::string::npos;
}

std::string device_name(int index) {
    return device_text(device_at(index), CL_DEVICE_NAME);
}

bool is_cpu(int index) {
    return (ask<cl_device_type>(driver().clGetDeviceInfo, device_at(index), CL_DEVICE_TYPE) &
            CL_DEVICE_TYPE_CPU) != 0;
}

std::optional<std::array<std::uint8_t, 16>> device_uuid(int index) {
    cl_device_id device = device_at(index);
    if (!has_extension(device, "cl_khr_device_uuid")) {
        return std::nullopt;
    }
    return ask<std::array<std::uint8_t, 16>>(driver().clGetDeviceInfo, device, CL_DEVICE_UUID_KHR);
}

}  // namespace core::opencl

const OpenClStatus& opencl_status() {
    return core::opencl::loaded().status;
}

}  // namespace lightwell
