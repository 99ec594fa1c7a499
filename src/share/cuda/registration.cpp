#include "share/cuda/registration.hpp"

#include <algorithm>
#include <array>

#include "gl/guards.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {

Registration::Registration(gl::ContextState& context, const core::Queue& queue, unsigned name,
                           unsigned target)
    : gl_context_(context), registered_in_(context.current_native()), cuda_context_(queue.context) {
    require_same_gpu(context, queue);
    require_enabled(Capability::registration);
    const core::cuda::ContextScope scope(cuda_context_);
    check_or_refuse(target == 0
                        ? interop().cuGraphicsGLRegisterBuffer(&resource_, name, 0)
                        : interop().cuGraphicsGLRegisterImage(
                              &resource_, name, target, CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST),
                    "register the object",
                    "use EGL or GLX but not both in one process, directly on NVIDIA's driver: "
                    "without VirtualGL, MIG or WSL2");
}

Registration::~Registration() {
    // Without its GL context the driver cannot let go; the resource then goes with the process.
    if (gl_context_.is_current()) {
        const gl::ErrorScope errors;
        if (is_mapped_) {  // An unmap failed, and the driver cannot unregister it like this.
            core::cuda::clean_up(cuda_context_, "unmap an OpenGL object", [&] {
                return interop().cuGraphicsUnmapResources(1, &resource_, nullptr);
            });
        }
        core::cuda::clean_up(cuda_context_, "unregister an OpenGL object",
                             [&] { return interop().cuGraphicsUnregisterResource(resource_); });
    }
}

bool Registration::is_like(const Gate& other) const {
    return Gate::is_like(other) &&
           static_cast<const Registration&>(other).registered_in_ == registered_in_;
}

void Registration::set_map_flags(CUgraphicsMapResourceFlags flags) {
    if (flags != flags_) {
        const core::cuda::ContextScope scope(cuda_context_);
        core::cuda::check(interop().cuGraphicsResourceSetMapFlags(resource_, flags),
                          "set the access of a mapping");
        flags_ = flags;
    }
}

void Registration::set_mapped(Group group, const core::Queue& queue, bool mapped) {
    std::array<CUgraphicsResource, max_batch_size> resources;
    std::ranges::transform(group, resources.begin(),
                           [](Gate* gate) { return static_cast<Registration*>(gate)->resource_; });
    const auto call =
        mapped ? interop().cuGraphicsMapResources : interop().cuGraphicsUnmapResources;
    const core::cuda::ContextScope scope(queue);
    core::cuda::check(call(static_cast<unsigned>(group.size()), resources.data(), queue.handle),
                      mapped ? "map an OpenGL object" : "unmap an OpenGL object");
    for (Gate* gate : group) {
        static_cast<Registration*>(gate)->is_mapped_ = mapped;
    }
}

void Registration::wait_on_queue(Group group, const core::Queue& queue, bool /*from_gl*/) {
    set_mapped(group, queue, true);
}

void Registration::signal_from_queue(Group group, const core::Queue& queue) {
    set_mapped(group, queue, false);
}

}  // namespace lightwell::share
