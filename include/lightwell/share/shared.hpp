#pragma once

#include <cstdint>
#include <memory>

#include <lightwell/share/mapping.hpp>
#include <lightwell/share/route.hpp>

namespace lightwell {

/// What buffers and textures have in common. Copies name the same object. Use it on any thread
/// where a context of its share group is current; calls from several threads take turns. It may be
/// destroyed anywhere, at any time.
class Shared {
public:
    /// Throws while the object is mapped, as OpenGL must not use it then. It puts the current
    /// context's later commands after Lightwell's work on the object in any other context; on a
    /// route through the host that may wait, counted.
    [[nodiscard]] std::uint32_t gl_name() const;
    [[nodiscard]] bool is_mapped() const;

    /// The route to the device that it last met; `undecided` before the first map or `prepare`.
    [[nodiscard]] Route route() const;
    [[nodiscard]] RouteReport route_report() const;

    /// Chooses the route to the stream's device now. That takes milliseconds, which the first map
    /// would spend otherwise. An object serves the CPU, one CUDA context and one OpenCL context.
    void prepare(Stream stream) const;

    /// Lets go of every device, so that you may give an adopted object new storage, and takes the
    /// object as it is at its next use. It also revives an object that was lost. A buffer with
    /// `imported` or lasting memory gets a new GL name.
    void refresh() const;

    /// Frees it now, for every copy. An adopted GL object stays yours. Throws while it is mapped.
    void close() const;

protected:
    explicit Shared(std::shared_ptr<share::SharedObject> object) : object_(std::move(object)) {}
    [[nodiscard]] share::SharedObject& object() const;

private:
    friend struct share::Handles;

    std::shared_ptr<share::SharedObject> object_;
};

}  // namespace lightwell
