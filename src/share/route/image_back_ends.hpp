#pragma once

#include <vector>

#include "share/route/back_ends.hpp"
#include "share/route/image_storage.hpp"
#include "share/route/route_choice.hpp"

/// The ways to attach a texture or renderbuffer. The storage outlives the result.
namespace lightwell::share {

/// CUDA addresses the image in place. Throws `Refused`.
[[nodiscard]] AttachmentPtr attach_registered(const ImageStorage& image, const core::Queue& queue);

/// One way for each route of a buffer: OpenGL copies texels to and from a pixel buffer, which
/// compute maps. They refer to both arguments.
[[nodiscard]] std::vector<Candidate> pixel_buffer_candidates(const ImageStorage& image,
                                                             const core::Queue& queue);

/// Adds to an attachment that gives linear memory a CUDA array, for requests that need one.
[[nodiscard]] AttachmentPtr with_cuda_array(AttachmentPtr linear, const ImageStorage& image);

}  // namespace lightwell::share
