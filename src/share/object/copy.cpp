#include <lightwell/share/copy.hpp>

#include <lightwell/core/streams.hpp>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "core/memory.hpp"
#include "kernel/copy_elements.hpp"
#include "share/object/copy.hpp"
#include "share/object/handles.hpp"
#include "share/object/image_object.hpp"
#include "share/route/buffer_storage.hpp"
#include "share/transfer/transfer.hpp"

namespace lightwell {
namespace {

/// A checked view, and where work on it goes.
struct Placed {
    ArrayView view;
    core::Queue queue;

    explicit Placed(const ArrayView& array)
        : view(core::checked(array)), queue(core::Queue::of(view)) {}

    [[nodiscard]] std::byte* data() const {
        // NOLINTNEXTLINE(*-const-cast): only a target is written, and that came in mutable.
        return const_cast<std::byte*>(static_cast<const std::byte*>(view.data));
    }
    [[nodiscard]] std::int64_t bytes() const {
        return core::element_count(view.shape) * size_of(view.dtype);
    }
    [[nodiscard]] bool is_dense() const {
        return view.strides == core::checked({view.data, view.dtype, view.shape}).strides;
    }
};

void copy_on(const core::Queue& queue, const Placed& from, const Placed& to) {
    if (from.is_dense() && to.is_dense()) {
        core::copy(queue, to.data(), from.data(), from.bytes());
        return;
    }
    kernel::copy_elements(queue, from.view, to.data(), to.view.strides);
}

/// The array itself if it is dense, else room for its elements in `memory`.
Placed dense_beside(const Placed& array, core::Memory& memory) {
    if (array.is_dense()) {
        return array;
    }
    memory.reserve(array.queue, array.bytes());
    return Placed({memory.data(), array.view.dtype, array.view.shape, {}, array.view.stream});
}

void copy_across(const Placed& from, const Placed& to) {
    core::Memory packed;
    core::Memory unpacked;
    const Placed source = dense_beside(from, packed);
    const Placed target = dense_beside(to, unpacked);
    if (!from.is_dense()) {
        copy_on(from.queue, from, source);
    }
    if (!from.queue.is_cuda()) {
        core::upload(to.queue, target.data(), source.data(), from.bytes());
    } else if (!to.queue.is_cuda()) {
        core::download(from.queue, target.data(), source.data(), from.bytes());
    } else {
        const core::Memory host(core::Queue{}, from.bytes());
        core::download(from.queue, host.data(), source.data(), from.bytes());
        core::upload(to.queue, target.data(), host.data(), from.bytes());
    }
    if (!to.is_dense()) {
        copy_on(to.queue, target, to);
    }
}

TransferOptions options_for(const share::MappedTexels& texels, const Dims& shape) {
    const bool has_channels = shape.rank() > (texels.is_3d ? 3 : 2);
    return {.channel_axis = has_channels ? ChannelAxis::last : ChannelAxis::none};
}

share::MappedTexels texels_of(const MappedImage& mapped) {
    const auto& image = static_cast<share::ImageObject&>(share::Handles::object(mapped));
    const share::Use& use = image.use();
    return {image.storage().format(), use.request.box, use.location, use.attachment,
            image.storage().is(TextureKind::texture_3d)};
}

void check_fit(const share::SharedObject& object, const share::Box& box,
               const share::PixelArray& pixels, const Dims& shape) {
    if (pixels.size.width != box.width || pixels.size.height != box.height ||
        pixels.size.depth != box.depth) {
        core::fail(ErrorKind::invalid_argument,
                   "an array of shape {} does not fit the {}x{}x{} mapped texels of {}",
                   to_string(shape), box.width, box.height, box.depth, object.label());
    }
    if (pixels.queue != object.use().queue) {
        core::fail(ErrorKind::invalid_argument,
                   "an array must be on the device and the stream that {} is mapped for",
                   object.label());
    }
}

}  // namespace

void copy(const ArrayView& from, const MutableArrayView& to) {
    const Placed source(from);
    const Placed target(to);
    if (from.dtype != to.dtype || from.shape != to.shape) {
        core::fail(ErrorKind::invalid_argument, "cannot copy {} of shape {} into {} of shape {}",
                   to_string(from.dtype), to_string(from.shape), to_string(to.dtype),
                   to_string(to.shape));
    }
    if (source.bytes() == 0) {
        return;
    }
    for (int axis = 0; axis < to.shape.rank(); ++axis) {
        if (target.view.strides[axis] == 0 && to.shape[axis] > 1) {
            core::fail(ErrorKind::invalid_argument,
                       "cannot write into an array that is broadcast along axis {}", axis);
        }
    }
    if (!source.queue.shares_memory_with(target.queue)) {
        copy_across(source, target);
    } else if (source.queue == target.queue) {
        copy_on(target.queue, source, target);
    } else {
        order_after(from, to.stream);
        copy_on(target.queue, source, target);
        order_after(to, from.stream);
    }
}

void check_intact(const MappedBuffer& mapped) {
    const share::SharedObject& object = share::Handles::object(mapped);
    if (!object.is_in_gl()) {
        return;
    }
    const gl::Turn turn = object.enter();
    if (glIsBuffer(object.gl_name()) == GL_FALSE) {
        share::broken(Rule::object_deleted, object.label(), "while it was mapped");
    }
    // Memory with an owner outlasts the storage. New storage ends OpenGL's own mapping.
    if (object.report().route == Route::host_mapped && mapped.memory_owner() == nullptr &&
        share::buffer_parameter(object.gl_name(), GL_BUFFER_MAPPED) == GL_FALSE) {
        share::broken(Rule::object_changed, object.label(), "while it was mapped");
    }
}

void copy(const MappedImage& from, const MutableArrayView& to) {
    share::copy_texels(share::Handles::object(from), texels_of(from), to);
}

void copy(const ArrayView& from, const MappedImage& to) {
    share::copy_texels(share::Handles::object(to), from, texels_of(to));
}

void share::copy_texels(const SharedObject& image, const MappedTexels& from,
                        const MutableArrayView& to) {
    const TransferOptions options = options_for(from, to.shape);
    const PixelArray pixels = as_writable_pixels(to, options);
    check_fit(image, from.box, pixels, to.shape);
    read_texels(pixels, from, options);
}

void share::copy_texels(const SharedObject& image, const ArrayView& from, const MappedTexels& to) {
    if (image.use().request.access == Access::read) {
        broken(Rule::write_through_read_mapping, image.label());
    }
    const TransferOptions options = options_for(to, from.shape);
    const PixelArray pixels = as_pixels(from, options);
    check_fit(image, to.box, pixels, from.shape);
    write_texels(to, pixels, options);
}

}  // namespace lightwell
