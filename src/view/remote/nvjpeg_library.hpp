#pragma once

#include <array>
#include <cstddef>

struct CUstream_st;

/// NVIDIA's library of JPEG codecs. Many toolkits lack its header; these few declarations are the
/// same in versions 11 to 13.
namespace lightwell::view::nvjpeg {

using Handle = void*;
using Queue = CUstream_st*;

inline constexpr int full_color = 0;  // NVJPEG_CSS_444
inline constexpr int half_color = 2;  // NVJPEG_CSS_420

struct Planes {
    std::array<std::byte*, 4> starts;
    std::array<std::size_t, 4> pitches;
};

// Their functions return 0 for success.
struct DeviceAllocator {
    int (*allocate)(void** block, std::size_t bytes);
    int (*free)(void* block);
};
struct PinnedAllocator {
    int (*allocate)(void** block, std::size_t bytes, unsigned flags);
    int (*free)(void* block);
};

struct Functions {
    int (*create)(int backend, DeviceAllocator*, PinnedAllocator*, unsigned flags, Handle*);
    int (*destroy)(Handle);
    int (*create_encoder)(Handle, Handle*, Queue);
    int (*destroy_encoder)(Handle);
    int (*create_settings)(Handle, Handle*, Queue);
    int (*destroy_settings)(Handle);
    int (*set_quality)(Handle, int, Queue);
    int (*set_sampling)(Handle, int, Queue);
    int (*encode)(Handle, Handle, Handle, const Planes*, int, int, int, Queue);
    int (*retrieve)(Handle, Handle, char*, std::size_t*, Queue);
};

/// Finds the library. Throws `unavailable`, with the reason.
[[nodiscard]] Functions load();

/// Tests set this, to change what `load` has found and so inject failures.
extern void (*tamper)(Functions&);

/// Throws unless `status` is success.
void check(int status, const char* action);

}  // namespace lightwell::view::nvjpeg
