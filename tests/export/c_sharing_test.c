/* Texture transfers and rings, from a C99 program. Each argument names a test; with none, it runs
 * them all. Arrays are in CUDA's memory where there is a GPU. */

#define _POSIX_C_SOURCE 200809L /* NOLINT(readability-identifier-naming) */

#include <epoxy/gl.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

#include "c_arrays.h"

static lightwell_context context;

static lightwell_shared new_texture(GLenum target, GLenum format, int depth, GLuint* name) {
    STRUCT(lightwell_share_request, wanted);
    STRUCT(lightwell_gl_object, object);
    lightwell_shared texture;
    wanted.gl_target = target;
    wanted.internal_format = format;
    wanted.width = 4;
    wanted.height = 2;
    wanted.depth = depth;
    wanted.levels = 2;
    OK(lightwell_shared_create(context, &wanted, &texture));
    OK(lightwell_shared_describe(texture, &object));
    *name = object.gl_name;
    return texture;
}

static lightwell_array with_channels(lightwell_array array, int64_t channels) {
    array.rank = 3;
    array.shape[2] = channels;
    return array;
}

static void test_transfers(void) {
    STRUCT(lightwell_transfer_options, options);
    GLuint name;
    const lightwell_shared texture = new_texture(GL_TEXTURE_2D, GL_RGBA8, 1, &name);
    unsigned char seen[2][4][4];

    char letters[] = "abcdefghijklmnopqrstuvwx";
    const lightwell_array bgr = with_channels(on_device(letters, 24, LIGHTWELL_UINT8, 2, 4), 3);
    OK(lightwell_texture_write(texture, &bgr, NULL));
    glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof seen, seen);
    CHECK(memcmp(seen[0][0], "abc\xFF", 4) == 0 && memcmp(seen[1][3], "vwx\xFF", 4) == 0);
    options.flags = LIGHTWELL_TRANSFER_FLIP | LIGHTWELL_TRANSFER_BGR;
    OK(lightwell_texture_write(texture, &bgr, &options));
    glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof seen, seen);
    CHECK(memcmp(seen[1][0], "cba\xFF", 4) == 0 && memcmp(seen[0][3], "xwv\xFF", 4) == 0);

    /* Two texels from (2, 1), as floats with their channels first. */
    float planes[3][1][2] = {{{0}}};
    const lightwell_array part =
        with_channels(on_device(planes, sizeof planes, LIGHTWELL_FLOAT32, 3, 1), 2);
    options.flags = LIGHTWELL_TRANSFER_UNNORMALIZED;
    options.x = 2;
    options.y = 1;
    options.channel_axis = LIGHTWELL_CHANNELS_FIRST;
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_texture_read(texture, &part, &options));
    SAYS("LIGHTWELL_TRANSFER_PART");
    options.flags |= LIGHTWELL_TRANSFER_PART;
    OK(lightwell_texture_read(texture, &part, &options));
    fetch(planes, &part, sizeof planes);
    CHECK(planes[0][0][0] == 'i' && planes[2][0][0] == 'g' && planes[1][0][1] == 'k');
    options.x = 3;
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_texture_write(texture, &part, &options));
    options.channel_axis = 4;
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_texture_read(texture, &part, &options));
    SAYS("LIGHTWELL_CHANNELS_");
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_texture_write(texture, NULL, NULL));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_texture_write(context, &bgr, NULL));
    OK(lightwell_handle_release(texture));
}

static void test_levels(void) {
    STRUCT(lightwell_transfer_options, options);
    STRUCT(lightwell_share_request, wanted);
    GLuint name;
    lightwell_shared buffer;
    const lightwell_shared layers = new_texture(GL_TEXTURE_2D_ARRAY, GL_R32F, 3, &name);
    float values[2] = {1.5F, -7};
    float seen[3][2];
    const lightwell_array row = on_device(values, sizeof values, LIGHTWELL_FLOAT32, 1, 2);
    options.level = 1;
    options.layer = 2;
    OK(lightwell_texture_write(layers, &row, &options));
    glGetTextureImage(name, 1, GL_RED, GL_FLOAT, sizeof seen, seen);
    CHECK(seen[2][0] == 1.5F && seen[2][1] == -7);

    wanted.gl_target = GL_ARRAY_BUFFER;
    wanted.size = 8;
    OK(lightwell_shared_create(context, &wanted, &buffer));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_texture_write(buffer, &row, NULL));
    SAYS("not a texture");
    OK(lightwell_handle_release(buffer));
    OK(lightwell_handle_release(layers));
}

/* A luma of 100 and a Cr of 178 give this red under each encoding. */
static void test_nv12(void) {
    const struct {
        uint32_t matrix;
        uint32_t flags;
        int red;
    } cases[] = {{LIGHTWELL_YUV_BT709, 0, 187},
                 {LIGHTWELL_YUV_BT709, LIGHTWELL_TRANSFER_FULL_RANGE, 179},
                 {LIGHTWELL_YUV_BT601, LIGHTWELL_TRANSFER_FULL_RANGE, 170},
                 {LIGHTWELL_YUV_BT2020, LIGHTWELL_TRANSFER_FULL_RANGE, 174}};
    STRUCT(lightwell_transfer_options, options);
    GLuint name;
    const lightwell_shared texture = new_texture(GL_TEXTURE_2D, GL_RGBA8, 1, &name);
    unsigned char y[8] = {100, 100, 100, 100, 100, 100, 100, 100};
    unsigned char uv[4] = {128, 178, 128, 178};
    unsigned char seen[8][4];
    const lightwell_array luma = on_device(y, sizeof y, LIGHTWELL_UINT8, 2, 4);
    const lightwell_array chroma = with_channels(on_device(uv, 4, LIGHTWELL_UINT8, 1, 2), 2);
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index) {
        options.yuv_matrix = cases[index].matrix;
        options.flags = cases[index].flags;
        OK(lightwell_texture_write_nv12(texture, &luma, &chroma, &options));
        glGetTextureImage(name, 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof seen, seen);
        CHECK(seen[7][0] == cases[index].red);
    }
    options.yuv_matrix = 3;
    GIVES(LIGHTWELL_INVALID_ARGUMENT,
          lightwell_texture_write_nv12(texture, &luma, &chroma, &options));
    OK(lightwell_handle_release(texture));
}

/* ---- Rings ---- */

static lightwell_ring new_ring(int slots, uint32_t flags) {
    STRUCT(lightwell_ring_options, options);
    lightwell_ring ring;
    options.slots = slots;
    options.flags = flags;
    OK(lightwell_ring_create(context, sizeof(int64_t), &options, &ring));
    return ring;
}

/* Writes a frame that holds the value, and has it as its shape too. */
static lightwell_status fill(lightwell_ring ring, int64_t value, lightwell_mapping* mapping) {
    STRUCT(lightwell_acquire_request, request);
    STRUCT(lightwell_array, slot);
    request.device_kind = device_kind;
    request.rank = 1;
    request.shape[0] = value;
    const lightwell_status status = lightwell_ring_acquire(ring, &request, &slot, mapping);
    if (status == LIGHTWELL_OK) {
        CHECK(slot.device_kind == device_kind && slot.shape[0] >= (int64_t)sizeof value);
        copy(slot.data, &value, sizeof value);
    }
    return status;
}

static lightwell_status publish(lightwell_ring ring, int64_t value) {
    lightwell_mapping mapping;
    const lightwell_status status = fill(ring, value, &mapping);
    return status != LIGHTWELL_OK ? status : lightwell_mapping_unmap(mapping);
}

/* What OpenGL reads in the frame, or -1 with none. */
static int64_t take(lightwell_ring ring, uint32_t flags, lightwell_frame_info* info) {
    lightwell_frame frame;
    int64_t value = -1;
    OK(lightwell_ring_take(ring, flags, info, &frame));
    CHECK((frame == 0) == (info->gl_name == 0));
    if (frame != 0) {
        glGetNamedBufferSubData(info->gl_name, 0, sizeof value, &value);
        CHECK(info->rank == 1 && info->shape[0] == value);
    }
    OK(lightwell_handle_release(frame));
    return value;
}

static void test_ring(void) {
    STRUCT(lightwell_frame_info, info);
    STRUCT(lightwell_ring_state, state);
    lightwell_mapping mapping;
    lightwell_frame held;
    lightwell_ring ring = new_ring(0, 0);
    CHECK(take(ring, 0, &info) == -1);
    for (int64_t value = 10; value < 13; ++value) {
        OK(publish(ring, value));
    }
    GIVES(LIGHTWELL_RING_FULL, fill(ring, 13, &mapping));
    CHECK(mapping == 0 && strstr(lightwell_status_name(LIGHTWELL_RING_FULL), "RING_FULL") != NULL);
    OK(lightwell_ring_describe(ring, &state));
    CHECK(state.free_slots == 0 && state.waiting_frames == 3 && state.size == 8);
    CHECK(state.route != LIGHTWELL_ROUTE_UNDECIDED);
    CHECK(take(ring, 0, &info) == 10 && info.number == 0 && info.is_new && info.size == 8);
    CHECK(take(ring, LIGHTWELL_TAKE_LATEST, &info) == 12 && info.number == 2);
    CHECK(take(ring, 0, &info) == 12 && !info.is_new);

    /* A mapping that is only released publishes nothing, and frees its slot. */
    OK(fill(ring, 14, &mapping));
    OK(lightwell_handle_release(mapping));
    OK(lightwell_ring_describe(ring, &state));
    CHECK(state.free_slots == 3 && state.waiting_frames == 0 && state.dropped_frames == 1);

    OK(lightwell_ring_resize(ring, 4096));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_ring_resize(ring, -1));
    OK(publish(ring, 15));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_ring_take(ring, 2, &info, &held));
    OK(lightwell_ring_take(ring, 0, &info, &held));
    OK(lightwell_handle_release(ring));
    CHECK(info.size == 4096 && glIsBuffer(info.gl_name));
    OK(lightwell_handle_release(held));

    ring = new_ring(2, LIGHTWELL_RING_DROP_WHEN_FULL);
    for (int64_t value = 20; value < 25; ++value) {
        OK(publish(ring, value));
    }
    CHECK(take(ring, 0, &info) == 23);
    OK(lightwell_handle_release(ring));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_ring_create(context, 0, NULL, &ring));
}

enum { threaded_frames = 300 };

static void* produce(void* ring) {
    for (int64_t value = 0; value < threaded_frames; ++value) {
        lightwell_status status;
        while ((status = publish(*(const lightwell_ring*)ring, value)) == LIGHTWELL_RING_FULL) {
            sched_yield();
        }
        OK(status);
    }
    return NULL;
}

/* The producer has no OpenGL context. */
static void test_producer(void) {
    STRUCT(lightwell_frame_info, info);
    lightwell_ring ring = new_ring(3, 0);
    const time_t deadline = time(NULL) + 60;
    pthread_t producer;
    CHECK(pthread_create(&producer, NULL, produce, &ring) == 0);
    for (int64_t next = 0; next < threaded_frames;) {
        const int64_t value = take(ring, 0, &info);
        if (info.is_new) {
            CHECK(value == next++);
        } else {
            CHECK(time(NULL) < deadline);
            sched_yield();
        }
    }
    CHECK(pthread_join(producer, NULL) == 0);
    OK(lightwell_handle_release(ring));
}

static void* produce_until_closed(void* ring) {
    lightwell_status status = LIGHTWELL_OK;
    for (int64_t value = 0; status == LIGHTWELL_OK; ++value) {
        status = publish(*(const lightwell_ring*)ring, value);
    }
    GIVES(LIGHTWELL_INVALID_OPERATION, status);
    SAYS("object_closed");
    return NULL;
}

static void test_timeout(void) {
    STRUCT(lightwell_ring_options, options);
    STRUCT(lightwell_frame_info, info);
    lightwell_ring ring;
    pthread_t producers[3];
    options.slots = 2;
    options.timeout = -1;
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_ring_create(context, 8, &options, &ring));
    options.timeout = 0.01;
    OK(lightwell_ring_create(context, 8, &options, &ring));
    OK(publish(ring, 0));
    OK(publish(ring, 1));
    GIVES(LIGHTWELL_RING_FULL, publish(ring, 2));
    OK(lightwell_handle_release(ring));

    /* These never find the ring full, though each slot wakes them all. Closing ends their waits. */
    options.timeout = INFINITY;
    OK(lightwell_ring_create(context, 8, &options, &ring));
    for (int index = 0; index < 3; ++index) {
        CHECK(pthread_create(&producers[index], NULL, produce_until_closed, &ring) == 0);
    }
    while (take(ring, 0, &info) < 0 || info.number < threaded_frames) {
        sched_yield();
    }
    OK(lightwell_ring_close(ring));
    for (int index = 0; index < 3; ++index) {
        CHECK(pthread_join(producers[index], NULL) == 0);
    }
    OK(lightwell_handle_release(ring));
}

int main(int argc, char** argv) {
    const struct NamedTest tests[] = {{"transfers", test_transfers}, {"levels", test_levels},
                                      {"nv12", test_nv12},           {"ring", test_ring},
                                      {"producer", test_producer},   {"timeout", test_timeout}};
    STRUCT(lightwell_device_info, info);
    OK(lightwell_context_headless(-1, &context));
    OK(lightwell_context_enter(context));
    OK(lightwell_context_query_device(context, &info));
    choose_device(&info);
    run_tests(tests, sizeof tests / sizeof *tests, argc, argv);
    CHECK(glGetError() == GL_NO_ERROR);
    OK(lightwell_context_leave(context));
    OK(lightwell_handle_release(context));
    return 0;
}
