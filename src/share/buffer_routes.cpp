#include "share/buffer_routes.hpp"

#include "core/errors.hpp"
#include "gl/guards.hpp"
#include "share/back_ends.hpp"
#include "share/rules.hpp"

namespace lightwell {

std::vector<share::Candidate> share::buffer_candidates(BufferStorage& storage,
                                                       const core::Queue& queue, BufferRole role) {
    const Candidate staged{Route::staged, "data is copied through the host",
                           [&] { return attach_staged(storage, queue); }};
    const Candidate mapped{Route::host_mapped, "the CPU maps OpenGL's buffer",
                           [&] { return attach_host_mapped(storage); }};
    const Candidate pinned{Route::host_mapped, "OpenGL uses pinned host memory in place",
                           [&] { return attach_pinned(storage); }};
    const Candidate registered{Route::registered, "CUDA maps OpenGL's buffer",
                               [&] { return attach_registered(storage, queue); }};
    const Candidate with_semaphores{
        Route::imported, "OpenGL uses CUDA's memory, ordered by semaphores",
        [&] { return attach_imported(storage, queue, Ordering::semaphores); }};
    const Candidate with_fences{Route::imported,
                                "OpenGL uses CUDA's memory, ordered by waits on the host",
                                [&] { return attach_imported(storage, queue, Ordering::fences); }};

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
    const core::Queue queue =
        stream.kind() == DeviceKind::cuda
            ? core::Queue::of(stream, context.cuda_device().value_or(Device::cuda()))
            : core::Queue{};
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
