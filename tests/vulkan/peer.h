/* The Vulkan program of the tests in C and Python. It has one shared buffer at a time, one buffer
 * of the host's, and one timeline. A failure is printed, and ends the process. */

#ifndef LIGHTWELL_TEST_PEER_H
#define LIGHTWELL_TEST_PEER_H

#include <stdint.h> /* NOLINT(modernize-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* On that GPU, or with null on the CPU. Returns null, or why there is no such Vulkan device. */
const char* peer_start(const uint8_t* uuid, int64_t host_size);
/* Returns 0 if the timeline had to be raised to get the test to its end. */
int peer_stop(void);

const uint8_t* peer_uuid(void);
uint8_t* peer_host_bytes(void);

/* Each makes the shared buffer. The first returns a descriptor, and the second takes one. */
int peer_export(int64_t size, int dedicated, int64_t* allocation_size);
void peer_import_descriptor(int descriptor, int64_t allocation_size);
void peer_import_pages(void* pages, int64_t allocation_size);

/* Queues a copy of the host's bytes into the shared buffer, or back, between these values. */
void peer_write(int64_t size, uint64_t after, uint64_t then);
void peer_read(int64_t size, uint64_t after, uint64_t then);

/* The timeline's descriptor, and the host's use of it. */
int peer_timeline(void);
void peer_wait(uint64_t value);
void peer_signal(uint64_t value);
uint64_t peer_value(void);

#ifdef __cplusplus
}
#endif

#endif
