// A route has texels either in an image or in a buffer. The other is a copy, made on request.

#include "share/opencl/images.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "share/opencl/back_ends.hpp"

namespace lightwell::share::cl {
namespace {

cl_channel_type channel_type(const Format& format) {
    const bool whole = format.is_integer();
    switch (format.dtype) {
        case DType::int8: return whole ? CL_SIGNED_INT8 : CL_SNORM_INT8;
        case DType::uint8: return whole ? CL_UNSIGNED_INT8 : CL_UNORM_INT8;
        case DType::int16: return whole ? CL_SIGNED_INT16 : CL_SNORM_INT16;
        case DType::uint16: return whole ? CL_UNSIGNED_INT16 : CL_UNORM_INT16;
        case DType::int32: return CL_SIGNED_INT32;
        case DType::uint32: return CL_UNSIGNED_INT32;
        case DType::float16: return CL_HALF_FLOAT;
        default: return CL_FLOAT;
    }
}

bool supports(const core::Queue& queue, cl_mem_object_type type, cl_image_format wanted) {
    const auto list = [&](std::span<cl_image_format> formats) {
        cl_uint count = 0;
        check(driver().clGetSupportedImageFormats(queue.opencl.context, CL_MEM_READ_WRITE, type,
                                                  static_cast<cl_uint>(formats.size()),
                                                  formats.data(), &count),
              "list its image formats");
        return count;
    };
    std::vector<cl_image_format> formats(list({}));
    list(formats);
    return std::ranges::any_of(formats, [&](cl_image_format format) {
        return format.image_channel_order == wanted.image_channel_order &&
               format.image_channel_data_type == wanted.image_channel_data_type;
    });
}

Memory allocate_image(const core::Queue& queue, const ImageStorage& image, const Box& box) {
    const cl_image_format format = image_format(image.format());
    const bool is_3d = image.is(TextureKind::texture_3d);
    cl_image_desc description{};
    description.image_type = is_3d ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
    description.image_width = box.width;
    description.image_height = box.height;
    description.image_depth = is_3d ? box.depth : 0;
    if (!supports(queue, description.image_type, format)) {
        core::fail(ErrorKind::unavailable,
                   "{} has no images of the format {}; use the mapping's opencl_pixels()",
                   to_string(queue.device), image.format().name);
    }
    cl_int status = CL_SUCCESS;
    Memory memory(driver().clCreateImage(queue.opencl.context, CL_MEM_READ_WRITE, &format,
                                         &description, nullptr, &status));
    check(status, "make an image");
    core::count_allocation();
    return memory;
}

class BothViews final : public Attachment {
public:
    BothViews(AttachmentPtr native, const ImageStorage& image)
        : native_(std::move(native)), image_(image) {}

    Gate* gate() override { return native_->gate(); }

    void leave_gl(const core::Queue& queue, const Request& request) override {
        native_->leave_gl(queue, request);
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        gave_native_ = gave_copy_ = false;
        location_ = native_->enter_compute(queue, request);
        is_image_ = location_.image != nullptr;
        return location_;
    }

    Location opencl_view(const core::Queue& queue, const Request& request, bool as_image) override {
        const bool wants_native = as_image == is_image_;
        if (request.access != Access::read && (wants_native ? gave_copy_ : gave_native_)) {
            core::fail(ErrorKind::misuse,
                       "{} is mapped for writing, so it offers opencl_image() or opencl_pixels(), "
                       "but not both; map it again for the other",
                       image_label(image_.spec().kind, image_.name()));
        }
        if (wants_native) {
            gave_native_ = true;
        } else if (!gave_copy_) {
            make_copy(queue, request);
            gave_copy_ = true;
        }
        return location_;
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        if (gave_copy_ && request.access != Access::read) {
            copy_texels(queue, request.box, is_image_);
        }
        native_->leave_compute(queue, request);
    }

    void enter_gl(const Request& request) override { native_->enter_gl(request); }

private:
    void make_copy(const core::Queue& queue, const Request& request) {
        const Box& box = request.box;
        Memory& copy = copies_[request.level];
        if (is_image_) {
            location_.row_pitch = box.width * image_.format().texel_bytes();
            location_.slice_pitch = location_.row_pitch * box.height;
        }
        if (!copy) {
            copy = is_image_ ? allocate(queue, location_.slice_pitch * box.depth)
                             : allocate_image(queue, image_, box);
        }
        (is_image_ ? location_.buffer : location_.image) = copy.get();
        if (request.access != Access::overwrite) {
            copy_texels(queue, box, !is_image_);
        }
    }

    /// A mapping covers whole rows and slices, which a pixel buffer holds with no gaps.
    void copy_texels(const core::Queue& queue, const Box& box, bool to_image) const {
        constexpr std::array<std::size_t, 3> origin{};
        const std::array region{static_cast<std::size_t>(box.width),
                                static_cast<std::size_t>(box.height),
                                static_cast<std::size_t>(box.depth)};
        const Location& at = location_;
        cl_command_queue handle = queue.opencl.handle;
        keep_order(queue.opencl);
        check(to_image ? driver().clEnqueueCopyBufferToImage(handle, at.buffer, at.image, at.offset,
                                                             origin.data(), region.data(), 0,
                                                             nullptr, nullptr)
                       : driver().clEnqueueCopyImageToBuffer(handle, at.image, at.buffer,
                                                             origin.data(), region.data(),
                                                             at.offset, 0, nullptr, nullptr),
              "copy an image");
        keep_order(queue.opencl);
    }

    AttachmentPtr native_;
    const ImageStorage& image_;
    std::map<int, Memory> copies_;  ///< By level.
    Location location_;
    bool is_image_ = false;
    bool gave_native_ = false;
    bool gave_copy_ = false;
};

}  // namespace

cl_image_format image_format(const Format& format) {
    const int channels = format.stored_channels();
    const cl_channel_order order = channels == 1 ? CL_R : channels == 2 ? CL_RG : CL_RGBA;
    return {order, channel_type(format)};
}

AttachmentPtr with_both_views(AttachmentPtr native, const ImageStorage& image) {
    return std::make_unique<BothViews>(std::move(native), image);
}

}  // namespace lightwell::share::cl
