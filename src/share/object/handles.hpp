#pragma once

#include <lightwell/share/buffer.hpp>
#include <lightwell/share/ring.hpp>
#include <lightwell/share/texture.hpp>

#include "core/queue.hpp"

namespace lightwell::share {

struct Request;

/// Opens the public handles to the layer's own code.
struct Handles {
    /// Throws `misuse` for a handle that was moved from.
    [[nodiscard]] static const std::shared_ptr<SharedObject>& object(const Shared& shared);
    [[nodiscard]] static SharedObject& object(const Mapped& mapped) { return mapped.object(); }
    [[nodiscard]] static RingState& state(const Ring& ring) { return ring.state(); }

    /// Points `mapped` at the object's present mapping.
    static void point(Mapped& mapped, std::shared_ptr<SharedObject> object);

    /// Maps one object, and gives the mapping to `mapped`.
    static void map(Mapped& mapped, std::shared_ptr<SharedObject> object, const Request& request,
                    const core::Queue& queue);
};

// As the public functions, for a queue that is resolved already: its CUDA context need not be
// current.
Mapping map(const Buffer& buffer, const core::Queue& queue, Access access);
ImageMapping map(const Texture& texture, const core::Queue& queue, Access access,
                 SubImage part = {});
Mapping acquire(Ring& ring, const core::Queue& queue, const Dims& shape = {});

/// For the thread that takes the frames, while its context is not current. It makes that current
/// only if the last take has left no slot ready, so no frame is copied.
Mapping acquire_between_takes(Ring& ring, const core::Queue& queue, const Dims& shape = {});

}  // namespace lightwell::share
