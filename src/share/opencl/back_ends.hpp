#pragma once

#include "share/route/back_ends.hpp"
#include "share/route/image_storage.hpp"

/// The ways to attach an object to an OpenCL queue's context. Each throws `Refused` if it cannot.
/// The storage outlives the result.
namespace lightwell::share::cl {

/// Whether the queue's device is the processor that this code runs on.
[[nodiscard]] bool is_cpu(const core::Queue& queue);

/// `cl_khr_gl_sharing`.
[[nodiscard]] AttachmentPtr attach_registered(const BufferStorage& storage,
                                              const core::Queue& queue);
[[nodiscard]] AttachmentPtr attach_registered(const ImageStorage& image, const core::Queue& queue);

/// Memory of Lightwell's on the GPU, which both OpenCL and OpenGL import.
[[nodiscard]] AttachmentPtr attach_imported(BufferStorage& storage, const core::Queue& queue,
                                            Ordering ordering);

// A CPU device works in place on what the host's back ends of the same names give.
[[nodiscard]] AttachmentPtr attach_host_mapped(const BufferStorage& storage,
                                               const core::Queue& queue);
[[nodiscard]] AttachmentPtr attach_pinned(BufferStorage& storage, const core::Queue& queue);

/// It never refuses.
[[nodiscard]] AttachmentPtr attach_staged(const BufferStorage& storage, const core::Queue& queue);

/// Makes an attachment that gives texels in an image, or in a buffer, offer both.
[[nodiscard]] AttachmentPtr with_both_views(AttachmentPtr native, const ImageStorage& image);

}  // namespace lightwell::share::cl
