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

struct ArraySurface {
    std::shared_ptr<void> owner;  ///< Dropping it waits for the CUDA context.
    std::uint64_t handle = 0;
    bool is_3d = false;
};

/// Throws `invalid_argument` unless the array allows a surface, and has just the box's texels.
[[nodiscard]] ArraySurface surface_of_users_array(const core::Queue& queue, CUarray_st* array,
                                                  const Box& box, const Format& format);

}  // namespace lightwell::share
