#pragma once

#include <functional>
#include <memory>

#include "share/route/attachment.hpp"
#include "share/route/buffer_storage.hpp"

/// The ways to attach a buffer. Each throws `Refused` if it cannot. The storage outlives the
/// result.
namespace lightwell::share {

using AttachmentPtr = std::unique_ptr<Attachment>;

/// `glMapBufferRange`.
[[nodiscard]] AttachmentPtr attach_host_mapped(const BufferStorage& storage);

/// Host memory of Lightwell's, which OpenGL uses in place.
[[nodiscard]] AttachmentPtr attach_pinned(BufferStorage& storage);

/// A second copy where the queue runs, brought up to date through the host. It never refuses.
[[nodiscard]] AttachmentPtr attach_staged(const BufferStorage& storage, const core::Queue& queue);

[[nodiscard]] AttachmentPtr attach_registered(const BufferStorage& storage,
                                              const core::Queue& queue);

using Attach = std::function<AttachmentPtr(const BufferStorage&)>;

/// Attaches a second buffer in its place, which OpenGL keeps up to date on the GPU.
[[nodiscard]] AttachmentPtr attach_relayed(const BufferStorage& storage, const Attach& attach);

enum class Ordering : std::uint8_t { semaphores, fences };

/// Which streams may have work on the memory when it is given up.
enum class Users : std::uint8_t { any, those_that_mapped_it };

[[nodiscard]] AttachmentPtr attach_imported(BufferStorage& storage, const core::Queue& queue,
                                            Ordering ordering, Users users = Users::any);

/// Orders both ways by waiting on the host, counted. It serves any queue.
[[nodiscard]] std::unique_ptr<Gate> make_fence_gate(const gl::ContextState& context);

}  // namespace lightwell::share
