#include "core/counting.hpp"

#include <atomic>

#include <lightwell/core/counters.hpp>

namespace lightwell {
namespace {

std::atomic<std::uint64_t> host_bytes;
std::atomic<std::uint64_t> host_waits;
std::atomic<std::uint64_t> allocations;
std::atomic<std::uint64_t> handoffs;
std::atomic<std::uint64_t> copied_bytes;

}  // namespace

Counters counters() noexcept {
    return {host_bytes, host_waits, allocations, handoffs, copied_bytes};
}

void core::count_host_bytes(std::int64_t bytes) noexcept {
    host_bytes += static_cast<std::uint64_t>(bytes);
}

void core::count_host_wait() noexcept {
    ++host_waits;
}

void core::count_allocation() noexcept {
    ++allocations;
}

void core::count_handoff() noexcept {
    ++handoffs;
}

void core::count_copied_bytes(std::int64_t bytes) noexcept {
    copied_bytes += static_cast<std::uint64_t>(bytes);
}

}  // namespace lightwell
