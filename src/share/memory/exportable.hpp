#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <lightwell/share/descriptor.hpp>

#include "core/queue.hpp"

namespace lightwell::share {

/// Memory of Lightwell's that a descriptor can stand for. It needs nothing of OpenGL, so it may
/// outlive the context, and be destroyed on any thread.
class Exportable {
public:
    Exportable() = default;
    virtual ~Exportable() = default;
    Exportable(const Exportable&) = delete;
    Exportable& operator=(const Exportable&) = delete;

    [[nodiscard]] virtual std::byte* data() const = 0;
    /// Of the whole allocation, which may be more than was asked for.
    [[nodiscard]] virtual std::int64_t size() const = 0;
    /// The kind that most importers take.
    [[nodiscard]] virtual DescriptorKind kind() const = 0;
    /// A new close-on-exec descriptor. Throws `Refused` for a kind that it cannot have.
    [[nodiscard]] virtual FileDescriptor descriptor(DescriptorKind kind) = 0;
    /// Says that no kernel uses it or will, so that freeing it need not wait for the device.
    virtual void declare_idle() {}
};

/// Host pages, with a spare one after them, as Mesa's software drivers read a little past a
/// buffer's end. They take up a descriptor only once they are exported, and keep their address.
[[nodiscard]] std::shared_ptr<Exportable> allocate_host_pages(std::int64_t bytes);

/// Memory on the queue's GPU. Throws `Refused`.
[[nodiscard]] std::shared_ptr<Exportable> allocate_cuda_pages(const core::Queue& queue,
                                                              std::int64_t bytes);

/// A close-on-exec copy. Throws `invalid_argument` if it is not open, and `io` if none is left.
[[nodiscard]] FileDescriptor duplicate(int descriptor);

}  // namespace lightwell::share
