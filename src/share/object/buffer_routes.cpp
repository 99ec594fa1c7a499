#include "share/object/buffer_routes.hpp"

#include "core/errors.hpp"
#include "gl/guards.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/rules.hpp"

namespace lightwell {
namespace share {
namespace {

/// NVIDIA's driver may move a buffer's storage to register it, and then leaves a persistent mapping
/// behind, silently.
Candidate registration(const BufferStorage& storage, const char* api, const Attach& attach) {
    if (storage.is_adopted() && is_persistent(storage.name())) {
        return {Route::registered,
                fmt::format("{} maps a copy on the device, to keep persistent mappings valid", api),
                [&storage, attach] { return attach_relayed(storage, attach); }};
    }
    return {Route::registered, fmt::format("{} maps OpenGL's buffer", api),
            [&storage, attach] { return attach(storage); }};
}

std::vector<Candidate> opencl_candidates(BufferStorage& storage, const core::Queue& queue,
                                         BufferRole role) {
    const Candidate staged{Route::staged, "data is copied through the host",
                           [&] { return cl::attach_staged(storage, queue); }};
    const Candidate mapped{Route::host_mapped, "OpenCL works in place on OpenGL's mapped buffer",
                           [&] { return cl::attach_host_mapped(storage, queue); }};
    const Candidate pinned{Route::host_mapped, "OpenCL and OpenGL use pinned host memory in place",
                           [&] { return cl::attach_pinned(storage, queue); }};
    const Candidate registered = registration(storage, "OpenCL", [&](const BufferStorage& buffer) {
        return cl::attach_registered(buffer, queue);
    });
    const Candidate with_semaphores{
        Route::imported, "OpenCL and OpenGL import the same memory, ordered by semaphores",
        [&] { return cl::attach_imported(storage, queue, Ordering::semaphores); }};
    const Candidate with_fences{
        Route::imported, "OpenCL and OpenGL import the same memory, ordered by waits on the host",
        [&] { return cl::attach_imported(storage, queue, Ordering::fences); }};

    if (cl::is_cpu(queue)) {
        switch (role) {
            case BufferRole::lasting: return {pinned, staged};
            // Mapping waits for the queue at once, and pinned memory only when a frame is taken.
            case BufferRole::ring_slot: return {pinned, mapped, registered, staged};
            default: return {mapped, registered, staged};
        }
    }
    if (storage.is_adopted()) {
        return {registered, staged};
    }
    // OpenCL's registration waits on the host, so it comes after semaphores.
    return role == BufferRole::lasting
               ? std::vector{with_semaphores, with_fences, staged}
               : std::vector{with_semaphores, registered, with_fences, staged};
}

}  // namespace
}  // namespace share

std::vector<share::Candidate> share::buffer_candidates(BufferStorage& storage,
                                                       const core::Queue& queue, BufferRole role) {
    if (queue.is_opencl()) {
        return opencl_candidates(storage, queue, role);
    }
    const Candidate staged{Route::staged, "data is copied through the host",
                           [&] { return attach_staged(storage, queue); }};
    const Candidate mapped{Route::host_mapped, "the CPU maps OpenGL's buffer",
                           [&] { return attach_host_mapped(storage); }};
    const Candidate pinned{Route::host_mapped, "OpenGL uses pinned host memory in place",
                           [&] { return attach_pinned(storage); }};
    const Candidate registered = registration(storage, "CUDA", [&](const BufferStorage& buffer) {
        return attach_registered(buffer, queue);
    });
    const Users users = role == BufferRole::ring_slot ? Users::those_that_mapped_it : Users::any;
    const Candidate with_semaphores{
        Route::imported, "OpenGL uses CUDA's memory, ordered by semaphores",
        [&, users] { return attach_imported(storage, queue, Ordering::semaphores, users); }};
    const Candidate with_fences{
        Route::imported, "OpenGL uses CUDA's memory, ordered by waits on the host",
        [&, users] { return attach_imported(storage, queue, Ordering::fences, users); }};

    if (!queue.is_cuda()) {
        return {role == BufferRole::lasting ? pinned : mapped, staged};
    }
    if (storage.is_adopted()) {
        return {registered, staged};
    }
    switch (role) {
        case BufferRole::lasting: return {with_semaphores, with_fences, staged};
        case BufferRole::ring_slot: return {with_semaphores, registered, with_fences, staged};
        default: return {registered, with_semaphores, with_fences, staged};
    }
}

std::optional<Refusal> check_route(const gl::Context& context, Stream stream, Route route) {
    share::BufferStorage storage(share::current_state(context, "check_route"));
    storage.allocate(4096);
    const core::Queue queue = share::resolve(storage.context(), stream);
    Refusal refusal{route,
                    fmt::format("{} does not serve {}", to_string(route), to_string(queue.device)),
                    "use a route that does"};
    for (const auto& candidate : buffer_candidates(storage, queue, share::BufferRole::plain)) {
        try {
            const gl::ErrorScope errors;
            if (candidate.route == route && candidate.attach() != nullptr) {
                return std::nullopt;
            }
        } catch (const share::Refused& refused) {
            refusal = {route, refused.what(), refused.remedy()};
        }
    }
    return refusal;
}

}  // namespace lightwell
