#include "share/cuda/array_objects.hpp"

namespace lightwell::share {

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

}  // namespace lightwell::share
