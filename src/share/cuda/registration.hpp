#pragma once

#include "gl/context_state.hpp"
#include "share/cuda/interop.hpp"
#include "share/route/gate.hpp"

namespace lightwell::share {

/// A GL object registered with CUDA. Mapping it is also what orders the two sides.
class Registration final : public Gate {
public:
    /// `target` is that of a texture or renderbuffer, or 0 for a buffer. Throws `Refused`.
    Registration(gl::ContextState& context, const core::Queue& queue, unsigned name,
                 unsigned target);
    ~Registration() override;

    [[nodiscard]] CUgraphicsResource resource() const { return resource_; }

    /// Any context of the group can map it, but one call takes only what one context registered.
    [[nodiscard]] bool is_like(const Gate& other) const override;

    /// Applies from the next map.
    void set_map_flags(CUgraphicsMapResourceFlags flags);

private:
    static void set_mapped(Group group, const core::Queue& queue, bool mapped);
    void wait_on_queue(Group group, const core::Queue& queue, bool from_gl) override;
    void signal_from_queue(Group group, const core::Queue& queue) override;

    const gl::ContextState& gl_context_;
    const std::shared_ptr<const gl::NativeContext> registered_in_;
    core::CudaContext cuda_context_;
    CUgraphicsResource resource_ = nullptr;
    CUgraphicsMapResourceFlags flags_ = CU_GRAPHICS_MAP_RESOURCE_FLAGS_NONE;
    bool is_mapped_ = false;
};

}  // namespace lightwell::share
