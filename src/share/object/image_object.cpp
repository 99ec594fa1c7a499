#include "share/object/image_object.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/route/image_back_ends.hpp"

namespace lightwell::share {

Box place(const Box& size, const Box& extent, const TransferOptions& options,
          const std::function<std::string()>& label) {
    if (!options.at && (size.width != extent.width || size.height != extent.height)) {
        core::fail(ErrorKind::invalid_argument,
                   "the array is {}x{} pixels and {} is {}x{} at that level; set `at` to copy a "
                   "rectangle",
                   size.width, size.height, label(), extent.width, extent.height);
    }
    const TexelOffset at = options.at.value_or(TexelOffset{});
    if (std::min({at.x, at.y, options.layer}) < 0 || size.width > extent.width - at.x ||
        size.height > extent.height - at.y || size.depth > extent.depth - options.layer) {
        core::fail(
            ErrorKind::invalid_argument,
            "{}x{}x{} pixels at ({}, {}, {}) reach outside {}, which is {}x{}x{} at that level",
            size.width, size.height, size.depth, at.x, at.y, options.layer, label(), extent.width,
            extent.height, extent.depth);
    }
    return {at.x, at.y, options.layer, size.width, size.height, size.depth};
}

ImageObject::ImageObject(ImageStorage storage, const ShareOptions& options)
    : SharedObject(storage.context(), options), storage_(std::move(storage)) {
    if (options.lasting_memory) {
        core::fail(ErrorKind::invalid_argument, "only a buffer can have lasting memory");
    }
}

std::string ImageObject::label() const {
    return image_label(storage_.spec().kind, storage_.name());
}

gl::ObjectName ImageObject::identity() const {
    return {storage_.is(TextureKind::renderbuffer) ? storage_.target() : GL_TEXTURE, gl_name()};
}

Box ImageObject::checked_extent(Access access, int level, int layer) {
    settle();
    if (level < 0 || level >= storage_.spec().levels || layer < 0 ||
        layer >= storage_.extent(level).depth) {
        core::fail(ErrorKind::invalid_argument, "{} is {}, and has no level {} with a layer {}",
                   label(), describe(storage_.spec()), level, layer);
    }
    if (access != Access::read && storage_.format().has_stencil()) {
        core::fail(ErrorKind::invalid_argument,
                   "{} can only be read, as writing its depth would ruin its stencil", label());
    }
    return storage_.extent(level);
}

Request ImageObject::request(Access access, SubImage part) {
    Box box = checked_extent(access, part.level, part.layer);
    if (!storage_.is(TextureKind::texture_3d)) {
        box.z = part.layer;
        box.depth = 1;
    } else if (part.layer != 0) {
        core::fail(ErrorKind::invalid_argument,
                   "{} is 3D, so a mapping covers a whole level; leave the layer at 0", label());
    }
    return {.access = access, .level = part.level, .box = box, .needs_array = true};
}

Request ImageObject::request(Access access, const Box& size, const TransferOptions& options) {
    const Box extent = checked_extent(access, options.level, options.layer);
    return {.access = access, .level = options.level, .box = place(size, extent, options, [this] {
                                                          return label();
                                                      })};
}

void ImageObject::resize(int width, int height, int depth) {
    refresh();
    settle();
    TextureSpec spec = storage_.spec();
    spec.width = width;
    spec.height = height;
    spec.depth = depth != 0 ? depth : spec.depth;
    spec.levels = storage_.levels_for(spec);
    spec = ImageStorage::checked(spec);
    try {
        storage_.allocate(spec);
    } catch (const Error&) {
        refresh();  // Whatever OpenGL left of it counts from now on.
        throw;
    }
}

void ImageObject::verify() const {
    const std::optional<TextureSpec> now = storage_.query();
    if (now != storage_.spec()) {
        broken(Rule::object_changed, label(),
               fmt::format("{}, not {}", now ? describe(*now) : "another kind",
                           describe(storage_.spec())));
    }
}

Link ImageObject::attach(const core::Queue& queue) {
    std::vector<Candidate> candidates = pixel_buffer_candidates(storage_, queue);
    if (queue.is_cuda()) {
        candidates.insert(candidates.begin(), {Route::registered, "CUDA maps OpenGL's image",
                                               [&] { return attach_registered(storage_, queue); }});
    } else if (queue.is_opencl()) {
        // A CPU device's best route comes first, so that a fallback is explained by that.
        candidates.insert(candidates.begin() + (cl::is_cpu(queue) ? 1 : 0),
                          {Route::registered, "OpenCL maps OpenGL's image",
                           [&] { return cl::attach_registered(storage_, queue); }});
    }
    return choose_route(context(), queue, options(), candidates);
}

}  // namespace lightwell::share
