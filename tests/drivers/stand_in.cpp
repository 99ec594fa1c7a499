// Stands in for libcuda.so.1 and libnvidia-ml.so.1. It describes GPUs, and runs nothing.
//   STAND_IN_CUDA     the CUDA version of the driver, such as 12020
//   STAND_IN_GPUS     compute capabilities, such as "61 86"
//   STAND_IN_MANAGED  0 for GPUs that do not share managed memory
//   STAND_IN_FAILURE  the error with which it fails to start
//   STAND_IN_LOG      a file that gets the names of the calls that matter
// Every pointer is managed memory.

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace {

constexpr int not_initialized = 3;
constexpr int no_device = 100;
bool has_started = false;
int the_context = 0;

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::vector<int>& capabilities() {
    static std::vector<int> all = [] {
        std::istringstream words(setting("STAND_IN_GPUS"));
        return std::vector<int>(std::istream_iterator<int>(words), {});
    }();
    return all;
}

int note(const char* call) {
    std::ofstream(setting("STAND_IN_LOG"), std::ios::app) << call << '\n';
    return 0;
}

template <class T, class Value>
int answer(T* place, Value value) {
    *place = static_cast<T>(value);
    return 0;
}

int write_name(char* name, std::size_t size, int capability) {
    return std::snprintf(name, size, "Stand-in %d", capability) < 0 ? 1 : 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuDriverGetVersion(int* version) {
    return answer(version, std::stoi(setting("STAND_IN_CUDA")));
}

int cuInit(unsigned /*flags*/) {
    note("cuInit");
    if (const std::string failure = setting("STAND_IN_FAILURE"); !failure.empty()) {
        return std::stoi(failure);
    }
    const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES");
    has_started = !capabilities().empty() && (chosen == nullptr || *chosen != '\0');
    return has_started ? 0 : no_device;
}

int cuDeviceGetCount(int* count) {
    return has_started ? answer(count, capabilities().size()) : not_initialized;
}

int cuDeviceGet(int* device, int ordinal) {
    return answer(device, ordinal);
}

int cuDeviceGetName(char* name, int size, int device) {
    return write_name(name, size, capabilities().at(device));
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
    switch (attribute) {
        case 75: return answer(value, capabilities().at(device) / 10);
        case 76: return answer(value, capabilities().at(device) % 10);
        case 89: return answer(value, setting("STAND_IN_MANAGED") != "0");
        default: return 1;
    }
}

int cuDeviceGetUuid(void* /*uuid*/, int /*device*/) {
    return note("cuDeviceGetUuid");
}

int cuDeviceGetUuid_v2(void* /*uuid*/, int /*device*/) {
    return note("cuDeviceGetUuid_v2");
}

int cuCtxGetCurrent(void** context) {
    return answer(context, &the_context);
}

int cuCtxGetId(void* /*context*/, unsigned long long* id) {
    return answer(id, 1);
}

int cuCtxGetDevice(int* device) {
    return answer(device, 0);
}

int cuPointerGetAttributes(unsigned count, const int* attributes, void** values,
                           unsigned long long /*pointer*/) {
    constexpr int memory_type = 2;
    constexpr int is_managed = 8;
    for (unsigned index = 0; has_started && index < count; ++index) {
        if (attributes[index] == memory_type || attributes[index] == is_managed) {
            answer(static_cast<unsigned*>(values[index]), attributes[index] == is_managed ? 1 : 2);
        }
    }
    return has_started ? 0 : not_initialized;
}

int nvmlInit_v2() {
    return 0;
}

int nvmlShutdown() {
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
    return answer(count, capabilities().size());
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, int** gpu) {
    return answer(gpu, &capabilities().at(index));
}

int nvmlDeviceGetName(const int* gpu, char* name, unsigned size) {
    return write_name(name, size, *gpu);
}

int nvmlDeviceGetCudaComputeCapability(const int* gpu, int* major, int* minor) {
    *major = *gpu / 10;
    return answer(minor, *gpu % 10);
}
}
// NOLINTEND(readability-identifier-naming)
