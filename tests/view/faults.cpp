#include "view/faults.hpp"

#include <epoxy/gl.h>

#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "share/memory/vulkan.hpp"

#if LIGHTWELL_WITH_CUDA
#include "share/cuda/interop.hpp"
#include "view/remote/nvjpeg_library.hpp"
#endif

namespace lightwell::test {
namespace {

/// Which call is to fail: the first to `function`, or without one, that after `calls_left` more.
struct Aim {
    std::string function;
    int calls_left = 0;
    int routine_calls = 0;
};

std::mutex mutex;
std::optional<Aim> aim;
std::string failed_call;
std::set<std::string> called_functions;
std::vector<std::function<void()>> undo;

/// These come around every other call, so a few stand for them all.
bool is_routine(std::string_view name) {
    return name.starts_with("cuCtx") || name == "cuThreadExchangeStreamCaptureMode";
}

bool fails(const char* name) {
    constexpr int stride = 23;
    const std::scoped_lock lock(mutex);
    if (!aim || (is_routine(name) && ++aim->routine_calls % stride != 0)) {
        return false;
    }
    if (!is_routine(name)) {
        called_functions.insert(name);
    }
    if (aim->function.empty() ? aim->calls_left-- > 0 : aim->function != name) {
        return false;
    }
    aim.reset();
    failed_call = name;
    return true;
}

void take_aim(const Aim& next) {
    const std::scoped_lock lock(mutex);
    failed_call.clear();
    aim = next;
}

template <int Id, class Function>
struct Hook;

template <int Id, class Result, class... Arguments>
struct Hook<Id, Result(Arguments...)> {
    static inline Result (*real)(Arguments...) = nullptr;
    static inline const char* name = nullptr;
    static inline Result failure{};

    static Result call(Arguments... arguments) {
        if (!fails(name)) {
            return real(arguments...);
        }
        // A wait that fails has no more work behind it, and OpenGL forgets an error that it gives.
        if (std::string_view(name).ends_with("Synchronize") ||
            std::string_view(name) == "glGetError") {
            (void)real(arguments...);
        }
        return failure;
    }
};

template <int Id, class Function, class Result>
void hook(Function*& slot, const char* name, Result failure) {
    using This = Hook<Id, Function>;
    This::real = slot;
    This::name = name;
    This::failure = failure;
    slot = This::call;
}

template <int Id, class Function, class Result>
void hook_for_now(Function*& slot, const char* name, Result failure) {
    undo.emplace_back([&slot, real = slot] { slot = real; });
    hook<Id>(slot, name, failure);
}

int fail_in_vulkan() {
    return -1;  // VK_ERROR_OUT_OF_HOST_MEMORY
}

#if LIGHTWELL_WITH_CUDA
void hook_cuda() {
#define LIGHTWELL_HOOK(name) hook_for_now<__COUNTER__>(table.name, #name, CUDA_ERROR_OUT_OF_MEMORY);
    {
        core::cuda::Driver& table = core::cuda::driver();
        LIGHTWELL_CUDA_FUNCTIONS(LIGHTWELL_HOOK)
    }
    share::Interop& table = share::interop();
    LIGHTWELL_INTEROP_FUNCTIONS(LIGHTWELL_HOOK)
#undef LIGHTWELL_HOOK
    view::nvjpeg::tamper = [](view::nvjpeg::Functions& call) {
        constexpr int execution_failed = 6;
#define LIGHTWELL_HOOK(name) hook<__COUNTER__>(call.name, "nvJPEG's " #name, execution_failed)
        LIGHTWELL_HOOK(create);
        LIGHTWELL_HOOK(create_encoder);
        LIGHTWELL_HOOK(create_settings);
        LIGHTWELL_HOOK(set_quality);
        LIGHTWELL_HOOK(set_sampling);
        LIGHTWELL_HOOK(encode);
        LIGHTWELL_HOOK(retrieve);
#undef LIGHTWELL_HOOK
    };
    undo.emplace_back([] { view::nvjpeg::tamper = nullptr; });
}
#endif

}  // namespace

Faults::Faults([[maybe_unused]] bool with_cuda) {
    // It is how every other call of OpenGL's tells of its failure.
    hook_for_now<__COUNTER__>(epoxy_glGetError, "glGetError", GLenum{GL_OUT_OF_MEMORY});
    hook_for_now<__COUNTER__>(epoxy_glMapBufferRange, "glMapBufferRange", nullptr);
    share::tamper_with_vulkan = [](const char* name, share::VulkanFunction function) {
        const bool returns_result = std::string_view(name) != "vkDestroySemaphore";
        return returns_result && fails(name)
                   ? reinterpret_cast<share::VulkanFunction>(fail_in_vulkan)
                   : function;
    };
#if LIGHTWELL_WITH_CUDA
    if (with_cuda) {
        hook_cuda();
    }
#endif
}

Faults::~Faults() {
    share::tamper_with_vulkan = nullptr;
    for (; !undo.empty(); undo.pop_back()) {
        undo.back()();
    }
    called_functions.clear();
}

void Faults::arm(int calls) {
    take_aim({.function = "", .calls_left = calls});
}

void Faults::arm(const std::string& function) {
    take_aim({.function = function});
}

std::string Faults::disarm() {
    const std::scoped_lock lock(mutex);
    aim.reset();
    return failed_call;
}

std::string Faults::last_failed() {
    const std::scoped_lock lock(mutex);
    return failed_call;
}

std::set<std::string> Faults::called() {
    const std::scoped_lock lock(mutex);
    return called_functions;
}

}  // namespace lightwell::test
