/* The C interface beside a Vulkan program: on the GPU where there is one, and else on lavapipe. */

#define _POSIX_C_SOURCE 200809L /* NOLINT(readability-identifier-naming) */

#include <unistd.h>

#include "../support/c_checks.h"
#include "peer.h"

enum { width = 640, height = 480, bytes = width * height * 4 };

static int on_gpu;
static lightwell_semaphore semaphore;
static uint64_t reached;

static lightwell_array as_frame(lightwell_array array) {
    CHECK(array.dtype == LIGHTWELL_UINT8 && array.rank == 1 && array.shape[0] == bytes);
    array.rank = 3;
    array.shape[0] = height;
    array.shape[1] = width;
    array.shape[2] = 4;
    array.order = LIGHTWELL_ORDER_C;
    array.strides[0] = 0;
    return array;
}

/* Vulkan writes an opaque picture, a figure draws it upside down in place, and Vulkan reads it. */
static void flip_through(const lightwell_array* shared) {
    STRUCT(lightwell_figure_options, look);
    STRUCT(lightwell_plot_options, upside_down);
    const lightwell_array frame = as_frame(*shared);
    uint8_t* host = peer_host_bytes();
    lightwell_figure figure;
    for (int index = 0; index < bytes; ++index) {
        host[index] = (uint8_t)(index % 4 == 3 ? 255 : index / (4 * width) + reached);
    }
    look.flags = LIGHTWELL_FIGURE_BARE;
    upside_down.flags = LIGHTWELL_PLOT_ORIGIN_LOWER;

    peer_write(bytes, reached, reached + 1);
    if (on_gpu) {
        OK(lightwell_semaphore_wait(semaphore, reached + 1, frame.stream));
    } else {
        peer_wait(reached + 1);
    }
    OK(lightwell_figure_create(&look, &figure));
    OK(lightwell_figure_image(figure, &frame, &upside_down, NULL));
    OK(lightwell_figure_render(figure, &frame));
    if (on_gpu) {
        OK(lightwell_semaphore_signal(semaphore, reached + 2, frame.stream));
    } else {
        peer_signal(reached + 2);
    }
    peer_read(bytes, reached + 2, reached + 3);
    peer_wait(reached + 3);

    for (int index = 0; index < bytes; index += 4) {
        CHECK(host[index] == (uint8_t)(height - 1 - index / (4 * width) + reached));
    }
    reached += 3;
    OK(lightwell_handle_release(figure));
}

static void test_devices(void) {
    uint8_t uuid[16];
    int32_t number = 5;
    lightwell_semaphore none;
    OK(lightwell_device_find(peer_uuid(), &number));
    CHECK(number == (on_gpu ? 0 : -1));
    GIVES(LIGHTWELL_UNSUPPORTED, lightwell_device_uuid(99, uuid));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_device_uuid(-1, uuid));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_device_find(NULL, &number));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_semaphore_import(-1, 0, &none));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_semaphore_wait(none, 1, NULL));
}

static void test_import(int dedicated) {
    STRUCT(lightwell_memory, memory);
    STRUCT(lightwell_array, array);
    lightwell_import imported;
    memory.fd = peer_export(bytes, dedicated, &memory.allocation_size);
    memory.kind = LIGHTWELL_FD_OPAQUE;
    memory.size = bytes;
    memory.flags = LIGHTWELL_MEMORY_HAS_UUID | (dedicated ? LIGHTWELL_MEMORY_IS_DEDICATED : 0);
    memcpy(memory.device_uuid, peer_uuid(), 16);
    if (on_gpu) {
        OK(lightwell_import_to_array(&memory, LIGHTWELL_DEVICE_CUDA, NULL, &array, &imported));
        flip_through(&array);
    } else {
        GIVES(LIGHTWELL_INVALID_ARGUMENT,
              lightwell_import_to_array(&memory, LIGHTWELL_DEVICE_CPU, NULL, &array, &imported));
        SAYS("NVIDIA");
    }
    CHECK(close(memory.fd) == 0);
    OK(lightwell_handle_release(imported));
}

/* Returns the allocation, which on the CPU must outlast the peer. */
static lightwell_allocation test_export(void) {
    STRUCT(lightwell_allocation_request, request);
    STRUCT(lightwell_memory, memory);
    STRUCT(lightwell_array, array);
    lightwell_allocation allocation;
    request.device_kind = on_gpu ? LIGHTWELL_DEVICE_CUDA : LIGHTWELL_DEVICE_CPU;
    GIVES(LIGHTWELL_INVALID_ARGUMENT,
          lightwell_allocation_create(&request, &memory, &array, &allocation));
    request.size = bytes;
    OK(lightwell_allocation_create(&request, &memory, &array, &allocation));
    CHECK(memory.size == bytes && memory.allocation_size >= bytes && memory.offset == 0);
    if (on_gpu) {
        CHECK(memory.kind == LIGHTWELL_FD_OPAQUE && memory.flags == LIGHTWELL_MEMORY_HAS_UUID);
        peer_import_descriptor(memory.fd, memory.allocation_size);
    } else {
        CHECK(memory.kind == LIGHTWELL_FD_MEMFD && close(memory.fd) == 0);
        peer_import_pages(array.data, memory.allocation_size);
    }
    flip_through(&array);
    return allocation;
}

int main(void) {
    uint8_t uuid[16];
    on_gpu = lightwell_device_uuid(0, uuid) == LIGHTWELL_OK;
    const char* needs_gpu = getenv("LIGHTWELL_REQUIRE_GPU");
    CHECK(on_gpu || needs_gpu == NULL || *needs_gpu != '1');
    const char* missing = peer_start(on_gpu ? uuid : NULL, bytes);
    if (missing != NULL) {
        puts(missing);
        return 77;
    }
    if (on_gpu) {
        const int descriptor = peer_timeline();
        OK(lightwell_semaphore_import(descriptor, 0, &semaphore));
        CHECK(close(descriptor) == 0);
    }
    test_devices();
    test_import(0);
    test_import(1);
    const lightwell_allocation allocation = test_export();
    OK(lightwell_handle_release(semaphore));
    CHECK(peer_stop());
    OK(lightwell_handle_release(allocation));
    printf("passed on the %s\n", on_gpu ? "GPU" : "CPU");
    return 0;
}
