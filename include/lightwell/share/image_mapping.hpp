#pragma once

#include <cstdint>

#include <lightwell/share/mapping.hpp>
#include <lightwell/share/opencl_array.hpp>

/// What `CUarray` points to. A `cudaArray_t` is the same handle.
struct CUarray_st;

namespace lightwell {

enum class Filter : std::uint8_t { nearest, linear };

/// One layer or face of a mapped texture's mip level; of a 3D texture, the whole level.
/// Row 0 is OpenGL's row 0. Handles and pointers from it are valid until it is unmapped.
class MappedImage : public Mapped {
public:
    [[nodiscard]] int width() const;
    [[nodiscard]] int height() const;
    [[nodiscard]] int depth() const;

    /// How a texel is laid out: 1, 2 or 4 channels. Three-channel formats have an unused fourth.
    [[nodiscard]] DType dtype() const;
    [[nodiscard]] int channels() const;

    // With a CUDA stream, on every route:

    [[nodiscard]] CUarray_st* cuda_array() const;
    /// A `cudaSurfaceObject_t`. Throws on a `read` mapping.
    [[nodiscard]] std::uint64_t surface_object() const;
    /// A `cudaTextureObject_t` with clamped coordinates in texels. Integer formats give integers,
    /// and cannot be filtered; all others give floats.
    [[nodiscard]] std::uint64_t texture_object(Filter filter = Filter::nearest) const;

    // On the CPU: an array of (height, width, channels), with depth in front for a 3D texture.

    /// Throws on a `read` mapping.
    [[nodiscard]] MutableArrayView pixels() const;
    [[nodiscard]] ArrayView const_pixels() const;

    // With an OpenCL queue, on every route. Unless it only reads, a mapping offers one of the two.

    /// A 2D image, or 3D for a 3D texture. Throws `unavailable` if the device lacks the format.
    [[nodiscard]] _cl_mem* opencl_image() const;
    /// The texels in a buffer, shaped as `pixels()`.
    [[nodiscard]] opencl::ArrayView opencl_pixels() const;
};

using ImageMapping = UniqueMapping<MappedImage>;

}  // namespace lightwell
