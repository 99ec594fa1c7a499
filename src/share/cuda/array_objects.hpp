#pragma once

#include <array>

#include "share/cuda/interop.hpp"
#include "share/route/formats.hpp"

namespace lightwell::share {

[[nodiscard]] CUarray_format array_format(DType dtype);

/// The surface and texture objects of one CUDA array, each made when first asked for. They are
/// kept from map to map, as destroying one must wait for the kernels that use it.
class ArrayObjects {
public:
    ArrayObjects(const core::CudaContext& context, CUarray array, const Format& format)
        : context_(context), array_(array), is_integer_(format.is_integer()) {}
    ~ArrayObjects();
    ArrayObjects(const ArrayObjects&) = delete;
    ArrayObjects& operator=(const ArrayObjects&) = delete;

    [[nodiscard]] CUarray array() const { return array_; }
    [[nodiscard]] std::uint64_t surface();
    [[nodiscard]] std::uint64_t texture(bool filtered);

private:
    [[nodiscard]] CUDA_RESOURCE_DESC resource() const;

    core::CudaContext context_;
    CUarray array_;
    bool is_integer_;
    CUsurfObject surface_ = 0;
    std::array<CUtexObject, 2> textures_{};
};

}  // namespace lightwell::share
