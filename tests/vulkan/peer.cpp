#include "peer.h"

#include <algorithm>
#include <string>

#include "watchdog.hpp"

namespace {

using example::VulkanSide;

struct Peer {
    Peer(const std::optional<VulkanSide::Uuid>& gpu, std::int64_t host_size)
        : vulkan(gpu),
          host(vulkan.host_buffer(host_size)),
          watchdog(vulkan, std::chrono::seconds(gpu ? 10 : 240)) {}

    VulkanSide vulkan;
    VulkanSide::Buffer host;
    VulkanSide::Buffer shared;
    lightwell::test::Watchdog watchdog;
    VkSemaphore timeline = watchdog.timeline();
};

/// A test that fails leaves it, as the drivers may be gone when static objects go.
Peer* peer = nullptr;

}  // namespace

const char* peer_start(const uint8_t* uuid, int64_t host_size) {
    static std::string reason;
    std::optional<VulkanSide::Uuid> gpu;
    if (uuid != nullptr) {
        std::copy_n(uuid, 16, gpu.emplace().begin());
    }
    try {
        peer = new Peer(gpu, host_size);
        return nullptr;
    } catch (const example::NoVulkan& missing) {
        reason = missing.what();
        return reason.c_str();
    }
}

int peer_stop(void) {
    peer->vulkan.finish();
    const bool was_in_time = !peer->watchdog.has_fired();
    delete peer;
    return was_in_time ? 1 : 0;
}

const uint8_t* peer_uuid(void) {
    return peer->vulkan.uuid().data();
}

uint8_t* peer_host_bytes(void) {
    return static_cast<uint8_t*>(peer->host.mapped);
}

int peer_export(int64_t size, int dedicated, int64_t* allocation_size) {
    peer->shared = peer->vulkan.exportable_buffer(size, dedicated != 0);
    *allocation_size = peer->shared.allocation_size;
    return peer->vulkan.descriptor(peer->shared);
}

void peer_import_descriptor(int descriptor, int64_t allocation_size) {
    peer->shared = peer->vulkan.import_descriptor(descriptor, allocation_size);
}

void peer_import_pages(void* pages, int64_t allocation_size) {
    peer->shared = peer->vulkan.import_host_pages(pages, allocation_size);
}

void peer_write(int64_t size, uint64_t after, uint64_t then) {
    peer->vulkan.submit({peer->host, peer->shared, size}, {peer->timeline, after},
                        {peer->timeline, then});
}

void peer_read(int64_t size, uint64_t after, uint64_t then) {
    peer->vulkan.submit({peer->shared, peer->host, size}, {peer->timeline, after},
                        {peer->timeline, then});
}

int peer_timeline(void) {
    return peer->vulkan.descriptor(peer->timeline);
}

void peer_wait(uint64_t value) {
    peer->vulkan.wait({peer->timeline, value});
}

void peer_signal(uint64_t value) {
    peer->vulkan.signal({peer->timeline, value});
}

uint64_t peer_value(void) {
    return peer->vulkan.value(peer->timeline);
}
