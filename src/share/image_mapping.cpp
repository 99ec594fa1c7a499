#include <lightwell/share/image_mapping.hpp>

#include "core/errors.hpp"
#include "share/image_object.hpp"

namespace lightwell {
namespace {

const share::ImageStorage& storage_of(const share::SharedObject& object) {
    return static_cast<const share::ImageObject&>(object).storage();
}

const share::Use& use_on(DeviceKind kind, const share::SharedObject& object) {
    if (object.use().queue.device.kind != kind) {
        core::fail(
            ErrorKind::invalid_argument,
            kind == DeviceKind::cuda
                ? fmt::runtime("{} is mapped for the CPU, so it has pixels() and no CUDA array")
                : fmt::runtime("{} is mapped for CUDA, whose images have no address; use "
                               "cuda_array(), or copy it with Texture::read"),
            object.label());
    }
    return object.use();
}

void require_writable(const share::SharedObject& object) {
    if (object.use().request.access == Access::read) {
        share::broken(Rule::write_through_read_mapping, object.label());
    }
}

MutableArrayView pixels_of(const share::SharedObject& object) {
    const share::Use& use = use_on(DeviceKind::cpu, object);
    const share::Box& box = use.request.box;
    const share::Location& at = use.location;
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
    return pixels_of(object());
}

ArrayView MappedImage::const_pixels() const {
    return pixels_of(object());
}

}  // namespace lightwell
