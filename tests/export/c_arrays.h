/* What the C programs that use OpenGL share: their device, its arrays, and the choice of tests. */

#ifndef LIGHTWELL_TEST_C_ARRAYS_H
#define LIGHTWELL_TEST_C_ARRAYS_H

#if LIGHTWELL_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include "../support/c_checks.h"

static uint32_t device_kind = LIGHTWELL_DEVICE_CPU;

/* Between any of the host's and the device's memory. */
static void copy(void* to, const void* from, size_t bytes) {
#if LIGHTWELL_WITH_CUDA
    if (device_kind == LIGHTWELL_DEVICE_CUDA) {
        CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault) == cudaSuccess);
        return;
    }
#endif
    memcpy(to, from, bytes);
}

/* The device's copy lasts as long as the program. */
static lightwell_array on_device(void* host, size_t bytes, uint32_t dtype, int64_t rows,
                                 int64_t columns) {
    STRUCT(lightwell_array, array);
    array.data = host;
#if LIGHTWELL_WITH_CUDA
    CHECK(device_kind == LIGHTWELL_DEVICE_CPU || cudaMalloc(&array.data, bytes) == cudaSuccess);
#endif
    if (array.data != host) {
        copy(array.data, host, bytes);
    }
    array.dtype = dtype;
    array.device_kind = device_kind;
    array.rank = columns > 0 ? 2 : 1;
    array.shape[0] = rows;
    array.shape[1] = columns;
    return array;
}

/* Brings an array that `on_device` made back to the host's memory that it came from. */
static void fetch(void* host, const lightwell_array* array, size_t bytes) {
    if (array->data != host) {
        copy(host, array->data, bytes);
    }
}

static void choose_device(const lightwell_device_info* info) {
    if (LIGHTWELL_WITH_CUDA && info->vendor_id == 0x10DE) {
        device_kind = LIGHTWELL_DEVICE_CUDA;
    }
    const char* needs_gpu = getenv("LIGHTWELL_REQUIRE_GPU");
    CHECK(device_kind == LIGHTWELL_DEVICE_CUDA || needs_gpu == NULL || *needs_gpu != '1');
}

struct NamedTest {
    const char* name;
    void (*run)(void);
};

static void run_tests(const struct NamedTest* tests, size_t count, int argc, char** argv) {
    int ran = 0;
    for (size_t index = 0; index < count; ++index) {
        for (int word = argc > 1; word < argc; ++word) {
            if (argc == 1 || strcmp(argv[word], tests[index].name) == 0) {
                tests[index].run();
                printf("%s: passed\n", tests[index].name);
                ++ran;
            }
        }
    }
    CHECK(ran >= argc - 1);
}

#endif
