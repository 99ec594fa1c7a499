#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include <lightwell/share/route.hpp>

#include "gl/context_state.hpp"
#include "share/memory/refused.hpp"
#include "share/route/attachment.hpp"

namespace lightwell::share {

/// One way to attach an object.
struct Candidate {
    Route route;
    std::string how;
    std::function<std::unique_ptr<Attachment>()> attach;
};

/// An object's way to one device.
struct Link {
    std::unique_ptr<Attachment> attachment;
    core::Queue queue;
    RouteReport report;
};

/// Takes the first candidate that works, that the options and the environment allow. Warns of
/// `staged`. Throws `unavailable` with the reason and the remedy if there is none.
[[nodiscard]] Link choose_route(gl::ContextState& context, const core::Queue& queue,
                                const ShareOptions& options, std::span<const Candidate> candidates);

/// A default CUDA stream with no current CUDA context means the GPU that OpenGL is on.
[[nodiscard]] core::Queue resolve(const gl::ContextState& context, Stream stream);

/// That of the queue's GPU. Empty for the CPU, and where an OpenCL driver does not tell.
[[nodiscard]] std::optional<gl::Uuid> uuid_of(const core::Queue& queue);

/// Throws `Refused` unless OpenGL is NVIDIA's, on the GPU of the CUDA queue.
void require_same_gpu(const gl::ContextState& context, const core::Queue& queue);

}  // namespace lightwell::share
