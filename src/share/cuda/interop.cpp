#include "share/cuda/interop.hpp"

#include "core/counting.hpp"
#include "core/shared_library.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share {

Interop& interop() {
    static Interop table = [] {
        (void)core::cuda::driver();
        const auto library = core::SharedLibrary::open("libcuda.so.1");
        const auto load = [&](const char* name, auto& function) {
            if (!library.load(name, function)) {
                core::fail(ErrorKind::unavailable, "the NVIDIA driver lacks {}; update it", name);
            }
        };
        Interop functions;
#define LIGHTWELL_STRING(name) #name
#define LIGHTWELL_LOAD(name) load(LIGHTWELL_STRING(name), functions.name);
        LIGHTWELL_INTEROP_FUNCTIONS(LIGHTWELL_LOAD)
        LIGHTWELL_LOAD(cuGraphicsGLRegisterBuffer)
        LIGHTWELL_LOAD(cuGraphicsGLRegisterImage)
#undef LIGHTWELL_LOAD
#undef LIGHTWELL_STRING
        return functions;
    }();
    return table;
}

void check_or_refuse(CUresult result, std::string_view action, const char* remedy) {
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_OUT_OF_MEMORY) {
        throw Refused(fmt::format("CUDA cannot {}: {}", action, core::cuda::describe(result)),
                      remedy);
    }
    core::cuda::check(result, action);
}

CUresult finish_cuda_work() {
    core::count_host_wait();
    return interop().cuCtxSynchronize();
}

KnownUse::~KnownUse() {
    if (event_ != nullptr) {
        core::cuda::destroy_event(context_, event_);
    }
}

void KnownUse::note(const core::Queue& queue) noexcept {
    context_ = queue.context;
    try {
        if (event_ == nullptr) {
            event_ = core::cuda::create_event(context_);
        }
        core::cuda::record_event(queue, event_);
        has_lost_track_ = false;
    } catch (const std::exception&) {
        has_lost_track_ = true;
    }
}

void KnownUse::order_before(const core::Queue& queue) const {
    if (has_lost_track_) {
        finish("order two CUDA streams");
    } else if (event_ != nullptr) {
        core::cuda::wait_for_event(queue, event_);
    }
}

void KnownUse::finish(std::string_view action) const noexcept {
    core::cuda::clean_up(context_, action, [&] {
        if (has_lost_track_) {
            return finish_cuda_work();
        }
        core::count_host_wait();
        return core::cuda::driver().cuEventSynchronize(event_);
    });
}

}  // namespace lightwell::share
