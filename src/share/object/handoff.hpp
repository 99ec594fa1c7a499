#pragma once

#include <span>

#include "share/object/shared_object.hpp"

namespace lightwell::share {

/// Takes up to `max_batch_size` objects of one share group from OpenGL to compute and back.
/// Once the objects are attached it allocates nothing.
class Handoff {
public:
    using Objects = std::span<SharedObject* const>;

    /// Maps all, or throws and maps none. Each object has its own request.
    static void map(Objects objects, std::span<const Request> requests, const core::Queue& queue);

    /// Unmaps the objects of one `map`. If a driver call fails they are lost, and it throws.
    static void unmap(Objects objects);

    /// For destructors, on any thread: unmaps now or when the context is next current, and warns
    /// of a failure.
    static void abandon(Objects objects) noexcept;

private:
    /// Checks the rules, links the object to the queue, and lists it among the context's mapped.
    static void claim(SharedObject& object, gl::ContextState& context, const Request& request,
                      const core::Queue& queue);
    static void cross(Objects objects, const core::Queue& queue);
    static void cross_back(Objects objects, bool finished);
    static void defer(Objects objects, bool finished);
};

}  // namespace lightwell::share
