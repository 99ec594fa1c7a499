// Gives a user's mapping a CUDA array where the route has only linear memory.

#include <map>

#include "core/counting.hpp"
#include "share/cuda/array_objects.hpp"
#include "share/route/image_back_ends.hpp"

namespace lightwell::share {
namespace {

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
            copy(queue, request.box, true);
        }
        return {.array = selected_->array()};
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        if (request.needs_array && request.access != Access::read) {
            copy(queue, request.box, false);
        }
        linear_->leave_compute(queue, request);
    }

    void enter_gl(const Request& request) override { linear_->enter_gl(request); }

    Location locate(SubImage part) override { return linear_->locate(part); }

    std::uint64_t surface_object() override { return selected_->surface(); }
    std::uint64_t texture_object(bool filtered) override { return selected_->texture(filtered); }

private:
    void copy(const core::Queue& queue, const Box& box, bool to_array) const {
        CUDA_MEMCPY3D copy{};  // NOLINT(*-invalid-enum-default-*)
        copy.srcMemoryType = to_array ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
        copy.dstMemoryType = to_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
        (to_array ? copy.dstArray : copy.srcArray) = selected_->array();
        (to_array ? copy.srcDevice : copy.dstDevice) = core::cuda::device_pointer(location_.data);
        (to_array ? copy.srcPitch : copy.dstPitch) = location_.row_pitch;
        (to_array ? copy.srcHeight : copy.dstHeight) = location_.slice_pitch / location_.row_pitch;
        copy.WidthInBytes = box.width * image_.format().texel_bytes();
        copy.Height = box.height;
        copy.Depth = box.depth;
        const core::cuda::ContextScope scope(queue.context);
        core::cuda::check(interop().cuMemcpy3DAsync(&copy, queue.handle), "copy a CUDA array");
    }

    AttachmentPtr linear_;
    const ImageStorage& image_;
    std::map<int, OwnedArray> arrays_;  ///< By level.
    ArrayObjects* selected_ = nullptr;
    Location location_;
};

}  // namespace

AttachmentPtr with_cuda_array(AttachmentPtr linear, const ImageStorage& image) {
    return std::make_unique<ArrayCopy>(std::move(linear), image);
}

}  // namespace lightwell::share
