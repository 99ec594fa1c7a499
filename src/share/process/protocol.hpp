#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

/// What a ring's two processes say to each other: one struct a packet, in the machine's byte order.
/// A slot is the viewer's from its `FrameReady` until its `SlotFree`. Each is sent only when the
/// GPU has finished with the slot, so that neither side's GPU ever waits for the other.
namespace lightwell::share::protocol {

inline constexpr std::array<char, 8> magic{'l', 'w', '-', 'r', 'i', 'n', 'g', '1'};
inline constexpr int fewest_slots = 2;
inline constexpr int most_slots = 16;

/// Each slot's allocation holds this much after the frame, which the viewer may write.
inline constexpr std::int64_t spare_bytes = 1;

/// The sender's first packet, with a descriptor for each slot.
struct Welcome {
    std::array<char, 8> greeting = magic;
    std::uint32_t slots = 0;  ///< 0 if it has another viewer.
    std::uint32_t kind = 0;
    std::int64_t allocation_size = 0;
    std::int64_t frame_size = 0;
    std::array<std::uint8_t, 16> device_uuid{};  ///< Zeros for host memory.
};

struct FrameReady {
    std::uint32_t slot = 0;
    std::uint32_t rank = 0;
    std::uint64_t number = 0;
    std::array<std::int64_t, 8> shape{};
};

struct SlotFree {
    std::uint32_t slot = 0;
};

static_assert(std::has_unique_object_representations_v<Welcome> &&
              std::has_unique_object_representations_v<FrameReady>);

}  // namespace lightwell::share::protocol
