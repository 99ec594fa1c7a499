#include "core/cuda/driver.hpp"

#include <atomic>

#include "core/cuda/fitness.hpp"
#include "core/errors.hpp"
#include "core/shared_library.hpp"

namespace lightwell {
namespace core::cuda {
namespace {

std::atomic<bool> started = false;

struct LoadedDriver {
    Driver functions;
    CudaStatus status;
};

std::string describe(const Driver& functions, CUresult result) {
    const char* name = nullptr;
    const char* text = nullptr;
    if (functions.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
        functions.cuGetErrorString(result, &text) != CUDA_SUCCESS) {
        return fmt::format("CUDA error {}", static_cast<int>(result));
    }
    return fmt::format("{} ({}, {})", text, name, static_cast<int>(result));
}

/// Returns the first function that the library lacks, or null.
const char* load_functions(const SharedLibrary& library, Driver& functions) {
    const char* missing = nullptr;
    const auto load = [&](const char* name, auto& function) {
        if (!library.load(name, function) && missing == nullptr) {
            missing = name;
        }
    };
#define LIGHTWELL_STRING(name) #name
#define LIGHTWELL_LOAD(name) load(LIGHTWELL_STRING(name), functions.name);
    LIGHTWELL_CUDA_FUNCTIONS(LIGHTWELL_LOAD)
#undef LIGHTWELL_LOAD
#undef LIGHTWELL_STRING
    // CUDA 12's header names the first version, which gives a MIG instance its parent's UUID.
    load("cuDeviceGetUuid_v2", functions.cuDeviceGetUuid);
    return missing;
}

CudaStatus start(Driver& functions) {
    const auto library = SharedLibrary::open("libcuda.so.1");
    if (!library) {
        return {0, fmt::format("no NVIDIA driver was found ({})", library.failure())};
    }
    const char* missing = load_functions(library, functions);
    int version = 0;
    if (functions.cuDriverGetVersion != nullptr &&
        functions.cuDriverGetVersion(&version) == CUDA_SUCCESS &&
        version / 1000 < CUDA_VERSION / 1000) {
        return {0, obstacle(this_build(), version, {})};
    }
    if (missing != nullptr) {
        return {0, fmt::format("the NVIDIA driver lacks {}; update it", missing)};
    }
    int count = 0;
    CUresult result = functions.cuInit(0);
    if (result == CUDA_SUCCESS) {
        result = functions.cuDeviceGetCount(&count);
    }
    if (result == CUDA_ERROR_STUB_LIBRARY) {
        return {0, "libcuda.so.1 is the toolkit's stub; take its folder out of LD_LIBRARY_PATH"};
    }
    if (result == CUDA_ERROR_NO_DEVICE || (result == CUDA_SUCCESS && count == 0)) {
        return {0, "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES"};
    }
    if (result != CUDA_SUCCESS) {
        return {0, "the NVIDIA driver did not start: " + describe(functions, result)};
    }
    return {count, ""};
}

LoadedDriver& loaded_driver() {
    // Never destroyed: the user's static objects may free device memory at exit.
    static LoadedDriver* loaded = [] {
        auto* fresh = new LoadedDriver;
        fresh->status = start(fresh->functions);
        started = fresh->status.device_count > 0;
        return fresh;
    }();
    return *loaded;
}

}  // namespace

Driver& driver() {
    LoadedDriver& loaded = loaded_driver();
    if (loaded.status.device_count == 0) {
        fail(ErrorKind::unavailable, "CUDA is not available: {}", loaded.status.reason);
    }
    return loaded.functions;
}

bool has_started() noexcept {
    return started;
}

std::string describe(CUresult result) {
    return describe(driver(), result);
}

void check(CUresult result, std::string_view action) {
    if (result != CUDA_SUCCESS) {
        fail(result == CUDA_ERROR_OUT_OF_MEMORY ? ErrorKind::out_of_memory : ErrorKind::cuda,
             "cannot {}: {}", action, describe(result));
    }
}

void warn_unless_success(const CudaContext& context, CUresult result, std::string_view action) {
    static std::atomic<CUcontext> last_ruined = nullptr;
    const bool ruins =
        result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_ASSERT ||
        result == CUDA_ERROR_LAUNCH_TIMEOUT || result == CUDA_ERROR_ECC_UNCORRECTABLE ||
        (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
    if (result != CUDA_SUCCESS &&
        !(ruins && last_ruined.exchange(context.handle) == context.handle)) {
        warn(fmt::format("cannot {}: {}", action, describe(result)));
    }
}

ContextScope::ContextScope(const CudaContext& context) {
    if (!is_alive(context)) {
        fail(ErrorKind::misuse,
             "the CUDA context that this object was made in has been destroyed or reset; make the "
             "object again");
    }
    CUcontext current = nullptr;
    check(driver().cuCtxGetCurrent(&current), "find the current CUDA context");
    if (current != context.handle) {
        check(driver().cuCtxPushCurrent(context.handle), "make a CUDA context current");
        pushed_ = true;
    }
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    if (driver().cuThreadExchangeStreamCaptureMode(&mode) == CUDA_SUCCESS &&
        mode != CU_STREAM_CAPTURE_MODE_RELAXED) {
        users_capture_mode_ = mode;
    }
}

ContextScope::ContextScope(const Queue& queue) : ContextScope(queue.context) {
    if (BackgroundThread::is_this_one()) {
        queue.require_no_capture();
    }
}

ContextScope::~ContextScope() {
    if (users_capture_mode_) {
        (void)loaded_driver().functions.cuThreadExchangeStreamCaptureMode(&*users_capture_mode_);
    }
    CUcontext popped = nullptr;
    if (pushed_ && loaded_driver().functions.cuCtxPopCurrent(&popped) != CUDA_SUCCESS) {
        warn("cannot restore the thread's CUDA context");
    }
}

bool is_alive(const CudaContext& context) noexcept {
    unsigned long long id = 0;
    return context.handle != nullptr &&
           loaded_driver().functions.cuCtxGetId(context.handle, &id) == CUDA_SUCCESS &&
           id == context.id;
}

}  // namespace core::cuda

const CudaStatus& cuda_status() {
    return core::cuda::loaded_driver().status;
}

}  // namespace lightwell
