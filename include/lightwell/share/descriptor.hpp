#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <lightwell/core/dtype.hpp>
#include <lightwell/core/file_descriptor.hpp>

namespace lightwell {

/// What a descriptor stands for. docs/sharing/export.md lists the importers that take each.
enum class DescriptorKind : std::uint8_t {
    dma_buf = 1,
    opaque = 2,  ///< NVIDIA's memory, for CUDA, OpenGL, OpenCL and Vulkan on the same GPU.
    memfd = 3,   ///< Host memory.
};

/// The enumerator's name.
[[nodiscard]] std::string_view to_string(DescriptorKind kind);

/// Names a GPU across CUDA, OpenCL, OpenGL and Vulkan.
using DeviceUuid = std::array<std::uint8_t, 16>;

/// DRM's format modifiers for rows that follow one another, and for a layout that has no name.
inline constexpr std::uint64_t linear_modifier = 0;
inline constexpr std::uint64_t unknown_modifier = (std::uint64_t{1} << 56) - 1;

/// What an importer must know of the memory behind a descriptor. It is plain data.
struct MemoryLayout {
    DescriptorKind kind = DescriptorKind::memfd;
    /// All the bytes behind the descriptor.
    std::int64_t allocation_size = 0;
    /// The object's bytes among them.
    std::int64_t offset = 0;
    std::int64_t size = 0;
    /// As exported; 0 for memory that is not OpenGL's.
    std::uint32_t gl_target = 0;
    int level = 0;
    /// OpenGL's; 0 for a buffer.
    std::uint32_t internal_format = 0;

    /// What a texture view covers of the texture that it was made from. Any other texture starts
    /// at 0 and counts its own levels and layers. All 0 for a buffer or a buffer texture.
    int first_level = 0;
    int levels = 0;
    int first_layer = 0;
    int layers = 0;

    /// Of the exported level, in texels; `depth` counts slices, layers or faces. All 0 for a buffer
    /// or a buffer texture.
    int width = 0;
    int height = 0;
    int depth = 0;
    /// Bytes from one row to the next.
    std::int64_t stride = 0;
    std::uint64_t modifier = linear_modifier;
    /// How a texel lies in a shadow, whose slices follow one another. Otherwise `channels` is 0.
    DType dtype = DType::uint8;
    int channels = 0;

    /// The GPU that holds the memory, where that is known.
    std::optional<DeviceUuid> device_uuid{};
    /// Whether Vulkan allocated it with a `VkMemoryDedicatedAllocateInfo`.
    bool dedicated = false;

    friend bool operator==(const MemoryLayout&, const MemoryLayout&) = default;
};

enum class FenceKind : std::uint8_t {
    none = 0,              ///< The work is done already.
    sync_file = 1,         ///< Linux's: `poll` finds it readable once the work is done.
    opaque_semaphore = 2,  ///< NVIDIA's binary semaphore, to be waited for once, on the GPU.
};

/// Stands for OpenGL's work up to a flush.
struct Fence {
    FenceKind kind = FenceKind::none;
    FileDescriptor descriptor{};
};

/// Throws `invalid_argument` unless the descriptor is open and of the layout's kind, and all that
/// the layout describes lies within it. Every import checks this. For opaque memory of a size that
/// only Vulkan allocates, it maps that in CUDA for a moment, which is a counted wait.
void check_layout(int descriptor, const MemoryLayout& layout);

}  // namespace lightwell
