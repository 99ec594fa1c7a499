#include "share/cuda/array_objects.hpp"

#include <algorithm>
#include <utility>

#include "share/route/image_back_ends.hpp"

namespace lightwell::share {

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

ArrayObjects::~ArrayObjects() {
    using core::cuda::clean_up;
    if (surface_ != 0 || textures_ != decltype(textures_){}) {
        clean_up(context_, "finish with an image", finish_cuda_work);
    }
    if (surface_ != 0) {
        clean_up(context_, "destroy a surface object",
                 [&] { return interop().cuSurfObjectDestroy(surface_); });
    }
    for (const CUtexObject texture : textures_) {
        if (texture != 0) {
            clean_up(context_, "destroy a texture object",
                     [&] { return interop().cuTexObjectDestroy(texture); });
        }
    }
}

CUDA_RESOURCE_DESC ArrayObjects::resource() const {
    CUDA_RESOURCE_DESC description{};
    description.resType = CU_RESOURCE_TYPE_ARRAY;
    description.res.array.hArray = array_;
    return description;
}

std::uint64_t ArrayObjects::surface() {
    if (surface_ == 0) {
        const core::cuda::ContextScope scope(context_);
        const CUDA_RESOURCE_DESC description = resource();
        core::cuda::check(interop().cuSurfObjectCreate(&surface_, &description),
                          "make a surface object");
    }
    return surface_;
}

std::uint64_t ArrayObjects::texture(bool filtered) {
    CUtexObject& texture = textures_.at(filtered ? 1 : 0);
    if (texture == 0) {
        const core::cuda::ContextScope scope(context_);
        const CUDA_RESOURCE_DESC description = resource();
        CUDA_TEXTURE_DESC sampling{};
        for (CUaddress_mode& mode : sampling.addressMode) {
            mode = CU_TR_ADDRESS_MODE_CLAMP;
        }
        sampling.filterMode = filtered ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
        sampling.flags = is_integer_ ? CU_TRSF_READ_AS_INTEGER : 0;
        core::cuda::check(interop().cuTexObjectCreate(&texture, &description, &sampling, nullptr),
                          "make a texture object");
    }
    return texture;
}

ArraySurface surface_of_users_array(const core::Queue& queue, CUarray array, const Box& box,
                                    const Format& format) {
    CUDA_ARRAY3D_DESCRIPTOR found{};  // NOLINT(*-invalid-enum-default-*)
    if (array != nullptr) {
        const core::cuda::ContextScope scope(queue.context);
        core::cuda::check(interop().cuArray3DGetDescriptor(&found, array), "measure a CUDA array");
    }
    if (std::cmp_not_equal(found.Width, box.width) ||
        std::cmp_not_equal(found.Height, box.height) ||
        std::cmp_not_equal(std::max<std::size_t>(found.Depth, 1), box.depth) ||
        std::cmp_not_equal(found.NumChannels, format.stored_channels()) ||
        found.Format != array_format(format.dtype) ||
        (found.Flags & (CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP)) !=
            CUDA_ARRAY3D_SURFACE_LDST) {
        core::fail(
            ErrorKind::invalid_argument,
            "the CUDA array must allow surfaces, and have no layers and {}x{}x{} texels, each "
            "{} of {}",
            box.width, box.height, box.depth, format.stored_channels(), to_string(format.dtype));
    }
    const auto objects = std::make_shared<ArrayObjects>(queue.context, array, format);
    return {objects, objects->surface(), found.Depth > 0};
}

}  // namespace lightwell::share
