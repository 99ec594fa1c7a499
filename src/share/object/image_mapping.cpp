#include <lightwell/share/image_mapping.hpp>

#include "core/errors.hpp"
#include "share/object/image_object.hpp"

namespace lightwell {
namespace {

const share::ImageStorage& storage_of(const share::SharedObject& object) {
    return static_cast<const share::ImageObject&>(object).storage();
}

const share::Use& use_on(DeviceKind kind, const share::SharedObject& object) {
    const DeviceKind mapped_for = object.use().queue.device.kind;
    if (mapped_for == kind) {
        return object.use();
    }
    const char* what_it_has =
        mapped_for == DeviceKind::cpu
            ? "the CPU, so it has pixels() and no CUDA array or OpenCL image"
        : mapped_for == DeviceKind::cuda
            ? "CUDA, whose images have no address; use cuda_array(), or copy it with Texture::read"
            : "OpenCL; use opencl_image() or opencl_pixels()";
    core::fail(ErrorKind::invalid_argument, "{} is mapped for {}", object.label(), what_it_has);
}

share::Location opencl_view(const share::SharedObject& object, bool as_image) {
    const share::Use& use = use_on(DeviceKind::opencl, object);
    return use.attachment->opencl_view(use.queue, use.request, as_image);
}

void require_writable(const share::SharedObject& object) {
    if (object.use().request.access == Access::read) {
        share::broken(Rule::write_through_read_mapping, object.label());
    }
}

MutableArrayView pixels_at(const share::Location& at, const share::SharedObject& object) {
    const share::Box& box = object.use().request.box;
    const share::Format& format = storage_of(object).format();
    const int channels = format.stored_channels();
    const std::int64_t element = size_of(format.dtype);
    if (storage_of(object).is(TextureKind::texture_3d)) {
        return {at.data, format.dtype, Dims(box.depth, box.height, box.width, channels),
                Dims(at.slice_pitch, at.row_pitch, format.texel_bytes(), element)};
    }
    return {at.data, format.dtype, Dims(box.height, box.width, channels),
            Dims(at.row_pitch, format.texel_bytes(), element)};
}

}  // namespace

int MappedImage::width() const {
    return object().use().request.box.width;
}

int MappedImage::height() const {
    return object().use().request.box.height;
}

int MappedImage::depth() const {
    return object().use().request.box.depth;
}

DType MappedImage::dtype() const {
    return storage_of(object()).format().dtype;
}

int MappedImage::channels() const {
    return storage_of(object()).format().stored_channels();
}

CUarray_st* MappedImage::cuda_array() const {
    return use_on(DeviceKind::cuda, object()).location.array;
}

std::uint64_t MappedImage::surface_object() const {
    require_writable(object());
    return use_on(DeviceKind::cuda, object()).attachment->surface_object();
}

std::uint64_t MappedImage::texture_object(Filter filter) const {
    if (filter != Filter::nearest && storage_of(object()).format().is_integer()) {
        core::fail(ErrorKind::invalid_argument, "{} holds integers, which cannot be filtered",
                   object().label());
    }
    return use_on(DeviceKind::cuda, object()).attachment->texture_object(filter != Filter::nearest);
}

MutableArrayView MappedImage::pixels() const {
    require_writable(object());
    return pixels_at(use_on(DeviceKind::cpu, object()).location, object());
}

ArrayView MappedImage::const_pixels() const {
    return pixels_at(use_on(DeviceKind::cpu, object()).location, object());
}

_cl_mem* MappedImage::opencl_image() const {
    return opencl_view(object(), true).image;
}

opencl::ArrayView MappedImage::opencl_pixels() const {
    const share::Location at = opencl_view(object(), false);
    const MutableArrayView shaped = pixels_at(at, object());
    return {at.buffer, shaped.dtype, shaped.shape, shaped.strides, stream(), at.offset};
}

}  // namespace lightwell
