// CUDA arrays that are copies of an image, as a user's mapping needs where the route has only
// linear memory.

#include <algorithm>
#include <map>
#include <utility>

#include "core/counting.hpp"
#include "share/cuda/array_objects.hpp"
#include "share/route/image_back_ends.hpp"

namespace lightwell::share {
namespace {

CUarray_format array_format(DType dtype) {
    switch (dtype) {
        case DType::int8: return CU_AD_FORMAT_SIGNED_INT8;
        case DType::uint8: return CU_AD_FORMAT_UNSIGNED_INT8;
        case DType::int16: return CU_AD_FORMAT_SIGNED_INT16;
        case DType::uint16: return CU_AD_FORMAT_UNSIGNED_INT16;
        case DType::int32: return CU_AD_FORMAT_SIGNED_INT32;
        case DType::uint32: return CU_AD_FORMAT_UNSIGNED_INT32;
        case DType::float16: return CU_AD_FORMAT_HALF;
        default: return CU_AD_FORMAT_FLOAT;
    }
}

class OwnedArray {
public:
    OwnedArray(const core::CudaContext& context, const ImageStorage& image, const Box& box)
        : context_(context) {
        CUDA_ARRAY3D_DESCRIPTOR description{};  // NOLINT(*-invalid-enum-default-*)
        description.Width = box.width;
        description.Height = box.height;
        description.Depth = image.is(TextureKind::texture_3d) ? box.depth : 0;
        description.Format = array_format(image.format().dtype);
        description.NumChannels = image.format().stored_channels();
        description.Flags = CUDA_ARRAY3D_SURFACE_LDST;
        const core::cuda::ContextScope scope(context);
        core::cuda::check(interop().cuArray3DCreate(&array_, &description), "make a CUDA array");
        core::count_allocation();
        objects_.emplace(context, array_, image.format());
    }

    ~OwnedArray() {
        objects_.reset();
        core::cuda::clean_up(context_, "finish with a CUDA array", finish_cuda_work);
        core::cuda::clean_up(context_, "destroy a CUDA array",
                             [&] { return interop().cuArrayDestroy(array_); });
    }

    OwnedArray(const OwnedArray&) = delete;
    OwnedArray& operator=(const OwnedArray&) = delete;

    [[nodiscard]] ArrayObjects& objects() { return objects_.value(); }

private:
    core::CudaContext context_;
    CUarray array_ = nullptr;
    std::optional<ArrayObjects> objects_;
};

class ArrayCopy final : public Attachment {
public:
    ArrayCopy(AttachmentPtr linear, const ImageStorage& image)
        : linear_(std::move(linear)), image_(image) {}

    Gate* gate() override { return linear_->gate(); }

    void leave_gl(const core::Queue& queue, const Request& request) override {
        if (request.needs_array) {
            selected_ = &arrays_.try_emplace(request.level, queue.context, image_, request.box)
                             .first->second.objects();
        }
        linear_->leave_gl(queue, request);
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        location_ = linear_->enter_compute(queue, request);
        if (!request.needs_array) {
            return location_;
        }
        if (request.access != Access::overwrite) {
            copy_in_cuda(queue, {.array = selected_->array()}, location_, request.box,
                         image_.format());
        }
        return {.array = selected_->array()};
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        if (request.needs_array && request.access != Access::read) {
            copy_in_cuda(queue, location_, {.array = selected_->array()}, request.box,
                         image_.format());
        }
        linear_->leave_compute(queue, request);
    }

    void enter_gl(const Request& request) override { linear_->enter_gl(request); }

    Location locate(SubImage part) override { return linear_->locate(part); }

    std::uint64_t surface_object() override { return selected_->surface(); }
    std::uint64_t texture_object(bool filtered) override { return selected_->texture(filtered); }

private:
    AttachmentPtr linear_;
    const ImageStorage& image_;
    std::map<int, OwnedArray> arrays_;  ///< By level.
    ArrayObjects* selected_ = nullptr;
    Location location_;
};

}  // namespace

void copy_in_cuda(const core::Queue& queue, const Location& to, const Location& from,
                  const Box& box, const Format& format) {
    CUDA_MEMCPY3D copy{};  // NOLINT(*-invalid-enum-default-*)
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = from.array;
    copy.dstArray = to.array;
    if (from.array == nullptr) {
        copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.srcDevice = core::cuda::device_pointer(from.data);
        copy.srcPitch = from.row_pitch;
        copy.srcHeight = from.slice_pitch / from.row_pitch;
    }
    if (to.array == nullptr) {
        copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.dstDevice = core::cuda::device_pointer(to.data);
        copy.dstPitch = to.row_pitch;
        copy.dstHeight = to.slice_pitch / to.row_pitch;
    }
    copy.WidthInBytes = box.width * format.texel_bytes();
    copy.Height = box.height;
    copy.Depth = box.depth;
    const core::cuda::ContextScope scope(queue.context);
    core::cuda::check(interop().cuMemcpy3DAsync(&copy, queue.handle), "copy a CUDA array");
}

void check_cuda_array(const core::Queue& queue, CUarray array, const Box& box,
                      const Format& format) {
    CUDA_ARRAY3D_DESCRIPTOR found{};  // NOLINT(*-invalid-enum-default-*)
    if (array != nullptr) {
        const core::cuda::ContextScope scope(queue.context);
        core::cuda::check(interop().cuArray3DGetDescriptor(&found, array), "measure a CUDA array");
    }
    if (std::cmp_not_equal(found.Width, box.width) ||
        std::cmp_not_equal(std::max<std::size_t>(found.Height, 1), box.height) ||
        std::cmp_not_equal(std::max<std::size_t>(found.Depth, 1), box.depth) ||
        std::cmp_not_equal(found.NumChannels, format.stored_channels()) ||
        found.Format != array_format(format.dtype)) {
        core::fail(ErrorKind::invalid_argument,
                   "the CUDA array must have {}x{}x{} texels, each {} of {}", box.width, box.height,
                   box.depth, format.stored_channels(), to_string(format.dtype));
    }
}

AttachmentPtr with_cuda_array(AttachmentPtr linear, const ImageStorage& image) {
    return std::make_unique<ArrayCopy>(std::move(linear), image);
}

}  // namespace lightwell::share
