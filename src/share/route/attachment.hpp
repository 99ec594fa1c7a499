#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <lightwell/share/texture.hpp>

#include "core/queue.hpp"
#include "share/route/gate.hpp"

struct CUarray_st;

namespace lightwell::share {

/// Texels of one mip level. `z` counts layers, cube faces or slices.
struct Box {
    int x = 0;
    int y = 0;
    int z = 0;
    int width = 0;
    int height = 0;
    int depth = 1;
};

/// The part of an object that a mapping covers.
struct Request {
    Access access = Access::read;
    std::int64_t bytes = 0;  ///< Of a buffer, from its start.
    int level = 0;           ///< Of an image.
    Box box{};
    /// A user's CUDA mapping is an array on every route; a transfer takes what comes cheapest.
    bool needs_array = false;
    /// Whether it also covers the image's other levels and layers, which `locate` finds.
    bool every_part = false;
};

/// Where compute finds it: linear memory that starts at the box, or a CUDA array of the layer.
/// OpenCL has a buffer and an offset in place of the address, or an image.
struct Location {
    std::byte* data = nullptr;
    std::int64_t row_pitch = 0;
    std::int64_t slice_pitch = 0;
    CUarray_st* array = nullptr;
    _cl_mem* buffer = nullptr;
    std::int64_t offset = 0;
    _cl_mem* image = nullptr;
};

/// A back end's hold on one object for one device. It trusts its arguments. A context of the
/// share group is current in every call, though not always the same one; in the destructor only if
/// `is_current()` says so. Behind a gate with independent halves, compute's steps may have none.
///
/// A mapping runs `leave_gl`, the gate, `enter_compute`; then `leave_compute`, the gate,
/// `enter_gl`.
class Attachment {
public:
    Attachment() = default;
    virtual ~Attachment() = default;
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;

    /// Null where the steps below wait by themselves.
    [[nodiscard]] virtual Gate* gate() { return nullptr; }

    virtual void leave_gl(const core::Queue& /*queue*/, const Request& /*request*/) {}
    [[nodiscard]] virtual Location enter_compute(const core::Queue& queue,
                                                 const Request& request) = 0;
    virtual void leave_compute(const core::Queue& /*queue*/, const Request& /*request*/) {}
    /// Also undoes a mapping that failed half way, with the access changed to `read`.
    virtual void enter_gl(const Request& /*request*/) {}

    /// Null unless the address lasts.
    [[nodiscard]] virtual std::shared_ptr<const void> memory_owner() const { return nullptr; }

    /// For a mapping of several layers as arrays: moves on from the first, which is the default.
    virtual void select_layer(int /*layer*/) {}

    /// For a mapping of `every_part`: finds one, selects it, and counts it as written if the access
    /// allows that.
    [[nodiscard]] virtual Location locate(SubImage /*part*/) { return {}; }

    /// CUDA objects for the mapped array.
    [[nodiscard]] virtual std::uint64_t surface_object() { return 0; }
    [[nodiscard]] virtual std::uint64_t texture_object(bool /*filtered*/) { return 0; }

    /// The mapped texels for OpenCL, in an image or else in a buffer.
    [[nodiscard]] virtual Location opencl_view(const core::Queue& /*queue*/,
                                               const Request& /*request*/, bool /*as_image*/) {
        return {};
    }
};

}  // namespace lightwell::share
