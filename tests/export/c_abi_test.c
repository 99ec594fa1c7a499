/* The C interface, from a C99 program. Each argument names a test; with none, it runs them all.
 * Arrays are in CUDA's memory where there is a GPU. */

#define _POSIX_C_SOURCE 200809L /* NOLINT(readability-identifier-naming) */

#include <epoxy/gl.h>
#include <fcntl.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <lightwell/lightwell.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "c_arrays.h"

/* The layout of version 1, for good. Fields may only be added at the end. */
#define PINNED(type, field, offset) \
    typedef char type##_##field[sizeof(void*) != 8 || offsetof(type, field) == (offset) ? 1 : -1]
PINNED(lightwell_counters, copied_bytes, 40);
PINNED(lightwell_array, shape, 32);
PINNED(lightwell_array, strides, 112);
PINNED(lightwell_device_info, driver_data, 56);
PINNED(lightwell_export_request, kind, 24);
PINNED(lightwell_memory, stride, 80);
PINNED(lightwell_memory, driver_data, 128);
PINNED(lightwell_fence, fd, 8);
PINNED(lightwell_gl_object, route, 12);
PINNED(lightwell_share_request, levels, 40);
PINNED(lightwell_map_request, layer, 24);
PINNED(lightwell_figure_options, scale, 40);
PINNED(lightwell_figure_options, named, 48);
PINNED(lightwell_plot_options, extent, 56);
PINNED(lightwell_plot_options, named, 88);
PINNED(lightwell_viewer_state, frames, 16);
PINNED(lightwell_allocation_request, cuda_device, 24);
PINNED(lightwell_transfer_options, yuv_matrix, 28);
PINNED(lightwell_ring_options, timeout, 16);
PINNED(lightwell_acquire_request, shape, 24);
PINNED(lightwell_frame_info, shape, 32);
PINNED(lightwell_ring_state, size, 24);

static lightwell_context context;

static int lowest_free_descriptor(void) {
    const int number = dup(STDERR_FILENO);
    close(number);
    return number;
}

static lightwell_shared new_buffer(int64_t size, lightwell_export_request* request) {
    STRUCT(lightwell_share_request, wanted);
    STRUCT(lightwell_gl_object, object);
    lightwell_shared buffer;
    wanted.gl_target = GL_ARRAY_BUFFER;
    wanted.size = size;
    OK(lightwell_shared_create(context, &wanted, &buffer));
    OK(lightwell_shared_describe(buffer, &object));
    request->gl_target = object.gl_target;
    request->gl_name = object.gl_name;
    return buffer;
}

/* ---- Structs ---- */

enum { guard = 0xA5, room = 256 };

static union {
    uint64_t alignment;
    unsigned char bytes[3 * room];
} arena;

/* A zeroed struct of any size, between guard bytes. */
static void* guarded(uint32_t size, const void* contents, size_t known) {
    memset(arena.bytes, guard, sizeof arena.bytes);
    memset(arena.bytes + room, 0, size);
    if (contents != NULL) {
        memcpy(arena.bytes + room, contents, size < known ? size : known);
    }
    memcpy(arena.bytes + room, &size, sizeof size);
    return arena.bytes + room;
}

/* Whether it says that `filled` bytes are filled, and all others are as they were. */
static int has_filled(uint32_t size, size_t filled) {
    int as_it_was = *(const uint32_t*)(arena.bytes + room) == filled;
    for (size_t index = 0; index < sizeof arena.bytes; ++index) {
        if (index < room || index >= room + size) {
            as_it_was &= arena.bytes[index] == guard;
        } else if (index >= room + filled) {
            as_it_was &= arena.bytes[index] == 0;
        }
    }
    return as_it_was;
}

static size_t least(size_t first, size_t second) {
    return first < second ? first : second;
}

static void test_structs(void) {
    STRUCT(lightwell_export_request, request);
    STRUCT(lightwell_device_info, info);
    STRUCT(lightwell_memory, whole);
    const lightwell_shared buffer = new_buffer(1000, &request);
    lightwell_export exported;
    OK(lightwell_context_query_device(context, &info));
    OK(lightwell_export_create(context, &request, &whole, &exported));

    for (uint32_t size = 8; size <= room; size += 8) {
        lightwell_handle handle;
        const unsigned char* bytes = arena.bytes + room;
        OK(lightwell_context_query_device(context, guarded(size, NULL, 0)));
        CHECK(has_filled(size, least(size, sizeof info)));
        CHECK(memcmp(bytes + 4, &info.known, least(size, sizeof info) - 4) == 0);

        lightwell_memory* memory = guarded(size, NULL, 0);
        OK(lightwell_export_create(context, &request, memory, &handle));
        CHECK(has_filled(size, least(size, sizeof whole)));
        CHECK(memcmp(bytes + 8, &whole.kind, least(size, sizeof whole) - 8) == 0);
        CHECK(close(memory->fd) == 0);
        OK(lightwell_handle_release(handle));

        lightwell_fence* fence = guarded(size, NULL, 0);
        OK(lightwell_export_flush(&exported, 1, LIGHTWELL_FLUSH_BY_ACCESS, fence));
        CHECK(has_filled(size, least(size, sizeof *fence)));
        CHECK(fence->kind == LIGHTWELL_FENCE_NONE || (size > 8 && close(fence->fd) == 0));
        OK(lightwell_counters_read(guarded(size, NULL, 0)));
        CHECK(has_filled(size, least(size, sizeof(lightwell_counters))));

        /* Guard bytes that were read would be a bad access, flag or level. */
        STRUCT(lightwell_memory, result);
        GIVES(size < 16 ? LIGHTWELL_INVALID_OBJECT : LIGHTWELL_OK,
              lightwell_export_create(context, guarded(size, &request, sizeof request), &result,
                                      &handle));
        CHECK(size < 16 || close(result.fd) == 0);
        OK(lightwell_handle_release(handle));
        OK(lightwell_figure_create(guarded(size, NULL, 0), &handle));
        OK(lightwell_handle_release(handle));
    }

    lightwell_handle none = 1;
    unsigned char* newer = guarded(sizeof request + 8, &request, sizeof request);
    newer[sizeof request + 3] = 1;
    GIVES(LIGHTWELL_INVALID_STRUCT, lightwell_export_create(context, (void*)newer, &whole, &none));
    SAYS("knows only the first 32");
    CHECK(none == 0);
    const uint32_t wrong_sizes[] = {0, 4, 20, 0xA5A5A5A8};
    for (size_t index = 0; index < 4; ++index) {
        info.struct_size = wrong_sizes[index];
        GIVES(LIGHTWELL_INVALID_STRUCT, lightwell_context_query_device(context, &info));
    }
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_context_query_device(context, NULL));
    SAYS("`info` is null");
    close(whole.fd);
    OK(lightwell_handle_release(exported));
    OK(lightwell_handle_release(buffer));
}

/* ---- Handles and errors ---- */

static void* fail_elsewhere(void* unused) {
    STRUCT(lightwell_device_info, info);
    CHECK(lightwell_last_message()[0] == '\0');
    GIVES(LIGHTWELL_INVALID_OPERATION, lightwell_context_query_device(context, &info));
    SAYS("wrong_thread");
    return unused;
}

static void test_errors(void) {
    lightwell_figure figure;
    lightwell_figure later;
    OK(lightwell_figure_create(NULL, &figure));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_context_close(figure));
    SAYS("is not a context");
    GIVES(LIGHTWELL_IO_ERROR, lightwell_figure_save(figure, "/nonexistent/figure.png"));
    /* A Latin-1 byte, a surrogate, an overlong form and half a character; then whole ones. */
    GIVES(LIGHTWELL_IO_ERROR,
          lightwell_figure_save(figure,
                                "/nonexistent/\xE9-\xED\xA0\x80-\xC0\x80-\xE2\x82-"
                                "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x8C\x8A"));
    SAYS("/\\xe9-\\xed\\xa0\\x80-\\xc0\\x80-\\xe2\\x82-\xC3\xA9\xE2\x82\xAC\xF0\x9F\x8C\x8A'");
    OK(lightwell_handle_release(figure));
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_context_headless(-2, &later));
    OK(lightwell_figure_create(NULL, &later));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_figure_save(figure, "never.png"));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_figure_show(3));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_handle_release(figure));
    SAYS("was released");

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, fail_elsewhere, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    SAYS("was released");
    CHECK(strcmp(lightwell_status_name(LIGHTWELL_TOO_LARGE), "LIGHTWELL_TOO_LARGE") == 0);
    CHECK(lightwell_status_name(-5) != NULL && strchr(lightwell_version(), '.') != NULL);
    OK(lightwell_handle_release(later));

    GLuint samples;
    glCreateRenderbuffers(1, &samples);
    glNamedRenderbufferStorageMultisample(samples, 4, GL_RGBA8, 8, 8);
    GLuint texture;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_RGBA8, 8, 8);
    const struct {
        lightwell_status status;
        lightwell_export_request request;
    } cases[] = {{LIGHTWELL_INVALID_TARGET, {32, GL_UNIFORM_BUFFER, 1, 0, 0, 0, 0, 0}},
                 {LIGHTWELL_INVALID_OBJECT, {32, GL_TEXTURE_3D, texture, 0, 0, 0, 0, 0}},
                 {LIGHTWELL_INVALID_LEVEL, {32, GL_TEXTURE_2D, texture, 1, 0, 0, 0, 0}},
                 {LIGHTWELL_INVALID_OPERATION, {32, GL_RENDERBUFFER, samples, 0, 0, 0, 0, 0}},
                 {LIGHTWELL_UNSUPPORTED, {32, GL_TEXTURE_2D, texture, 0, 0, 0, 0, 0}},
                 {LIGHTWELL_INVALID_ARGUMENT, {32, GL_TEXTURE_2D, texture, 0, 3, 0, 0, 0}},
                 {LIGHTWELL_INVALID_ARGUMENT, {32, GL_TEXTURE_2D, texture, 0, 0, 2, 0, 0}},
                 {LIGHTWELL_INVALID_ARGUMENT, {32, GL_TEXTURE_2D, texture, 0, 0, 1, 259, 0}},
                 {LIGHTWELL_INVALID_STRUCT, {32, GL_TEXTURE_2D, texture, 0, 0, 1, 0, 1}}};
    const int free_before = lowest_free_descriptor();
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index) {
        STRUCT(lightwell_memory, memory);
        lightwell_export exported;
        GIVES(cases[index].status,
              lightwell_export_create(context, &cases[index].request, &memory, &exported));
    }
    CHECK(lowest_free_descriptor() == free_before);
}

/* ---- Sharing, export and import ---- */

static void test_sharing(void) {
    STRUCT(lightwell_export_request, request);
    STRUCT(lightwell_map_request, map);
    STRUCT(lightwell_array, array);
    STRUCT(lightwell_gl_object, object);
    STRUCT(lightwell_memory, memory);
    STRUCT(lightwell_fence, fence);
    char seen[8];
    lightwell_mapping mapping;
    const lightwell_shared buffer = new_buffer(8, &request);
    map.device_kind = device_kind;
    map.access = LIGHTWELL_ACCESS_WRITE_ONLY;
    OK(lightwell_shared_map(buffer, &map, &array, &mapping));
    CHECK(array.shape[0] == 8 && array.device_kind == device_kind);
    copy(array.data, "mapped.", 8);
    GIVES(LIGHTWELL_INVALID_OPERATION, lightwell_shared_describe(buffer, &object));
    OK(lightwell_mapping_unmap(mapping));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_mapping_unmap(mapping));

    lightwell_export exported;
    lightwell_import in_gl;
    lightwell_import in_array;
    OK(lightwell_export_create(context, &request, &memory, &exported));
    CHECK(memory.size == 8 && (memory.flags & LIGHTWELL_MEMORY_IS_SHADOW) == 0);
    CHECK(memory.kind == (device_kind ? LIGHTWELL_FD_OPAQUE : LIGHTWELL_FD_MEMFD));
    CHECK(fcntl(memory.fd, F_GETFD) == FD_CLOEXEC);
    memory.flags ^= 1U << 20;
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_import_to_gl(context, &memory, &object, &in_gl));
    SAYS("memory.flags");
    memory.flags ^= 1U << 20;
    OK(lightwell_import_to_gl(context, &memory, &object, &in_gl));
    OK(lightwell_import_to_array(&memory, device_kind, NULL, &array, &in_array));
    CHECK(close(memory.fd) == 0);
    OK(lightwell_export_flush(&exported, 1, LIGHTWELL_FLUSH_TO_IMPORTER, &fence));
    CHECK(fence.kind == (device_kind ? LIGHTWELL_FENCE_OPAQUE_SEMAPHORE : LIGHTWELL_FENCE_NONE));
    OK(lightwell_import_begin(in_array, &fence));
    CHECK(fence.fd == -1 || close(fence.fd) == 0);
    copy(seen, array.data, 8);
    CHECK(strcmp(seen, "mapped.") == 0);
    copy(array.data, "answer.", 8);
    OK(lightwell_import_end(in_array));
    OK(lightwell_import_begin(in_gl, NULL));
    glGetNamedBufferSubData(object.gl_name, 0, 8, seen);
    CHECK(strcmp(seen, "answer.") == 0);
    const lightwell_handle all[] = {buffer, exported, in_gl, in_array};
    for (size_t index = 0; index < 4; ++index) {
        OK(lightwell_handle_release(all[index]));
    }
}

/* ---- Figures ---- */

static unsigned char pixels[20][30][4];

static lightwell_figure bare_figure(void) {
    STRUCT(lightwell_figure_options, options);
    lightwell_figure figure;
    options.flags = LIGHTWELL_FIGURE_BARE;
    OK(lightwell_figure_create(&options, &figure));
    return figure;
}

static void render(lightwell_figure figure) {
    lightwell_array frame = on_device(pixels, sizeof pixels, LIGHTWELL_UINT8, 20, 30);
    frame.rank = 3;
    frame.shape[2] = 4;
    OK(lightwell_figure_render(figure, &frame));
    fetch(pixels, &frame, sizeof pixels);
}

/* Whether a 2 x 3 image through the colormap "gray" shows these levels, row by row. */
static int shows(lightwell_figure figure, const char* levels) {
    int alike = 1;
    render(figure);
    for (int index = 0; index < 6; ++index) {
        alike &= pixels[index / 3 * 10 + 5][index % 3 * 10 + 5][0] == 51 * (levels[index] - '0');
    }
    return alike;
}

static int saves_as(lightwell_figure figure, int width, int height) {
    char path[] = "/tmp/lightwell-XXXXXX";
    unsigned char start[24] = "";
    CHECK(close(mkstemp(path)) == 0);
    OK(lightwell_figure_save(figure, path));
    const int file = open(path, O_RDONLY);
    CHECK(read(file, start, 24) == 24 && memcmp(start, "\x89PNG", 4) == 0);
    CHECK(close(file) == 0 && unlink(path) == 0);
    return start[18] * 256 + start[19] == width && start[22] * 256 + start[23] == height;
}

static void test_figures(void) {
    STRUCT(lightwell_plot_options, options);
    double values[6] = {0, 1, 2, 3, 4, 5};
    lightwell_array field = on_device(values, sizeof values, LIGHTWELL_FLOAT64, 2, 3);
    lightwell_figure figure = bare_figure();
    lightwell_layer layer;
    options.colormap = "no such";
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_figure_image(figure, &field, &options, &layer));
    options.colormap = "gray";
    OK(lightwell_figure_image(figure, &field, &options, &layer));
    CHECK(shows(figure, "012345"));
    field.order = LIGHTWELL_ORDER_FORTRAN;
    OK(lightwell_image_update(layer, &field));
    CHECK(shows(figure, "024135"));
    field.strides[0] = -24;
    field.strides[1] = 8;
    field.offset = 24;
    GIVES(LIGHTWELL_INVALID_ARGUMENT, lightwell_image_update(layer, &field));
    field.order = LIGHTWELL_ORDER_STRIDED;
    OK(lightwell_image_update(layer, &field));
    CHECK(shows(figure, "345012"));
    GIVES(LIGHTWELL_INVALID_HANDLE, lightwell_line_update(layer, NULL, &field));

    CHECK(saves_as(figure, 3, 2));
    STRUCT(lightwell_figure_options, one_side);
    lightwell_figure other;
    one_side.width = 100;
    one_side.scale = 0.5;
    OK(lightwell_figure_create(&one_side, &other));
    CHECK(saves_as(other, 100, 360));
    OK(lightwell_handle_release(other));

    STRUCT(lightwell_viewer_state, state);
    lightwell_viewer viewer;
    OK(lightwell_viewer_open(figure, LIGHTWELL_VIEWER_HEADLESS, &viewer));
    for (int tries = 0; state.frames == 0 && tries < 6000; ++tries) {
        OK(lightwell_viewer_poll(viewer, 0.01, &state));
    }
    CHECK(state.is_open && state.frames > 0);
    OK(lightwell_handle_release(viewer));
    CHECK(unsetenv("DISPLAY") == 0 && unsetenv("WAYLAND_DISPLAY") == 0);
    GIVES(LIGHTWELL_UNSUPPORTED, lightwell_figure_show(figure));
    OK(lightwell_handle_release(layer));
    OK(lightwell_handle_release(figure));
}

static void test_points(void) {
    STRUCT(lightwell_plot_options, options);
    float ends[2] = {5, 25};
    float middle[2] = {10, 10};
    const double x_limits[2] = {0, 30};
    const double y_limits[2] = {0, 40};
    const lightwell_array x = on_device(ends, sizeof ends, LIGHTWELL_FLOAT32, 2, 0);
    const lightwell_array y = on_device(middle, sizeof middle, LIGHTWELL_FLOAT32, 2, 0);
    const lightwell_figure figure = bare_figure();
    lightwell_layer line;
    lightwell_layer points;
    options.flags = LIGHTWELL_PLOT_HAS_COLOR;
    options.size = 4;
    memcpy(options.color, "\x00\x00\xC8\xFF", 4);
    OK(lightwell_figure_line(figure, &x, &y, &options, &line));
    memcpy(options.color, "\x64\x00\x00\xFF", 4);
    OK(lightwell_figure_scatter(figure, &x, &y, NULL, &options, &points));
    OK(lightwell_figure_set_limits(figure, x_limits, y_limits));
    render(figure);
    CHECK(pixels[15][15][2] == 200 && pixels[15][25][0] == 100 && pixels[7][25][0] != 100);
    OK(lightwell_scatter_update(points, &x, &x, NULL));
    OK(lightwell_line_update(line, &y, &x));
    render(figure);
    CHECK(pixels[15][15][2] != 200 && pixels[12][10][2] == 200 && pixels[7][25][0] == 100);
    OK(lightwell_handle_release(line));
    OK(lightwell_handle_release(points));
    OK(lightwell_handle_release(figure));
}

static void test_textures(void) {
    STRUCT(lightwell_share_request, wanted);
    STRUCT(lightwell_export_request, request);
    STRUCT(lightwell_gl_object, object);
    STRUCT(lightwell_memory, memory);
    STRUCT(lightwell_array, array);
    const float texels[6] = {1, 2, 3, 4, 5, 6};
    float seen[6];
    lightwell_handle handles[4];
    lightwell_mapping mapping;
    wanted.gl_target = request.gl_target = GL_TEXTURE_2D;
    wanted.internal_format = GL_R32F;
    wanted.width = 3;
    wanted.height = 2;
    OK(lightwell_shared_create(context, &wanted, &handles[0]));
    OK(lightwell_shared_map(handles[0], NULL, &array, &mapping));
    CHECK(array.dtype == LIGHTWELL_FLOAT32 && array.shape[1] == 3 && array.strides[0] == 12);
    memcpy(array.data, texels, sizeof texels);
    OK(lightwell_mapping_unmap(mapping));
#if LIGHTWELL_WITH_CUDA
    if (device_kind == LIGHTWELL_DEVICE_CUDA) {
        STRUCT(lightwell_map_request, map);
        map.device_kind = device_kind;
        OK(lightwell_shared_map(handles[0], &map, &array, &mapping));
        CHECK(cudaMemcpy2DFromArray(seen, 12, array.data, 0, 0, 12, 2, cudaMemcpyDefault) == 0);
        CHECK(seen[5] == 6);
        OK(lightwell_mapping_unmap(mapping));
    }
#endif

    OK(lightwell_shared_describe(handles[0], &object));
    request.gl_name = object.gl_name;
    request.access = LIGHTWELL_ACCESS_READ_ONLY;
    request.flags = LIGHTWELL_EXPORT_ALLOW_SHADOW;
    OK(lightwell_export_create(context, &request, &memory, &handles[1]));
    CHECK(memory.flags & LIGHTWELL_MEMORY_IS_SHADOW);
    CHECK(memory.internal_format == GL_R32F && memory.stride == 12 && memory.view_layers == 1);
    OK(lightwell_import_to_array(&memory, device_kind, NULL, &array, &handles[2]));
    CHECK(array.rank == 3 && array.shape[0] == 2 && array.dtype == LIGHTWELL_FLOAT32);
    copy(seen, array.data, sizeof seen);
    CHECK(seen[0] == 1 && seen[5] == 6);
    STRUCT(lightwell_plot_options, options);
    options.colormap = "gray";
    handles[3] = bare_figure();
    OK(lightwell_figure_image(handles[3], &array, &options, NULL));
    CHECK(shows(handles[3], "012345"));
    memory.width = 2;
    memory.stride = 10;
    GIVES(LIGHTWELL_INVALID_ARGUMENT,
          lightwell_import_to_array(&memory, device_kind, NULL, &array, &mapping));
    SAYS("multiples of an element's 4 bytes");
    memory.stride = 12;
    memory.height = 3;
    GIVES(LIGHTWELL_INVALID_ARGUMENT,
          lightwell_import_to_array(&memory, device_kind, NULL, &array, &mapping));
    close(memory.fd);
    for (size_t index = 0; index < 4; ++index) {
        OK(lightwell_handle_release(handles[index]));
    }
}

/* ---- OpenCL ---- */

/* PoCL and its compiler keep memory until the process ends. */
const char* __lsan_default_suppressions(void) { /* NOLINT(*-identifier*) */
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}

static void test_opencl(void) {
    cl_platform_id platforms[8];
    cl_uint count = 0;
    cl_device_id device = NULL;
    clGetPlatformIDs(8, platforms, &count);
    for (cl_uint index = 0; index < count && index < 8 && device == NULL; ++index) {
        clGetDeviceIDs(platforms[index], device_kind ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1,
                       &device, NULL);
    }
    CHECK(device != NULL);
    cl_context owner = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(owner, device, 0, NULL);

    STRUCT(lightwell_export_request, request);
    STRUCT(lightwell_map_request, map);
    STRUCT(lightwell_plot_options, options);
    STRUCT(lightwell_memory, memory);
    STRUCT(lightwell_array, array);
    const float values[6] = {5, 4, 3, 2, 1, 0};
    const lightwell_share_request wanted = {.struct_size = sizeof wanted,
                                            .gl_target = GL_TEXTURE_2D,
                                            .internal_format = GL_R32F,
                                            .width = 3,
                                            .height = 2};
    lightwell_handle handles[5] = {new_buffer(sizeof values, &request), bare_figure()};
    lightwell_mapping mapping;
    map.device_kind = LIGHTWELL_DEVICE_OPENCL;
    map.stream = queue;
    OK(lightwell_shared_map(handles[0], &map, &array, &mapping));
    CHECK(clEnqueueWriteBuffer(queue, array.data, CL_FALSE, 0, sizeof values, values, 0, NULL,
                               NULL) == CL_SUCCESS);
    OK(lightwell_mapping_unmap(mapping));

    request.flags = LIGHTWELL_EXPORT_ALLOW_SHADOW;
    OK(lightwell_export_create(context, &request, &memory, &handles[2]));
    OK(lightwell_import_to_array(&memory, LIGHTWELL_DEVICE_OPENCL, queue, &array, &handles[3]));
    close(memory.fd);
    array.dtype = LIGHTWELL_FLOAT32;
    array.rank = 2;
    array.shape[0] = 2;
    array.shape[1] = 3;
    array.strides[0] = 0;
    array.order = LIGHTWELL_ORDER_C;
    options.colormap = "gray";
    OK(lightwell_import_begin(handles[3], NULL));
    OK(lightwell_figure_image(handles[1], &array, &options, NULL));
    OK(lightwell_shared_create(context, &wanted, &handles[4]));
    OK(lightwell_texture_write(handles[4], &array, NULL));
    OK(lightwell_import_end(handles[3]));
    CHECK(shows(handles[1], "543210"));
    float texels[6] = {0};
    const lightwell_array back = on_device(texels, sizeof texels, LIGHTWELL_FLOAT32, 2, 3);
    OK(lightwell_texture_read(handles[4], &back, NULL));
    fetch(texels, &back, sizeof texels);
    CHECK(texels[0] == 5 && texels[4] == 1);
    GIVES(LIGHTWELL_UNSUPPORTED, lightwell_texture_read(handles[4], &array, NULL));
    GIVES(LIGHTWELL_UNSUPPORTED, lightwell_figure_render(handles[1], &array));
    for (size_t index = 0; index < 5; ++index) {
        OK(lightwell_handle_release(handles[index]));
    }
    clReleaseCommandQueue(queue);
    clReleaseContext(owner);
}

int main(int argc, char** argv) {
    const struct NamedTest tests[] = {{"structs", test_structs}, {"errors", test_errors},
                                      {"sharing", test_sharing}, {"textures", test_textures},
                                      {"figures", test_figures}, {"points", test_points},
                                      {"opencl", test_opencl}};
    STRUCT(lightwell_device_info, info);
    lightwell_context again;
    GIVES(LIGHTWELL_INVALID_OPERATION, lightwell_context_current(&again));
    OK(lightwell_context_headless(-1, &context));
    OK(lightwell_context_enter(context));
    OK(lightwell_context_current(&again));
    OK(lightwell_context_query_device(again, &info));
    printf("known %#x, %04x:%04x at %04x:%02x:%02x.%x\n", info.known, info.vendor_id,
           info.device_id, info.pci_segment, info.pci_bus, info.pci_device, info.pci_function);
    choose_device(&info);
    run_tests(tests, sizeof tests / sizeof *tests, argc, argv);
    CHECK(glGetError() == GL_NO_ERROR);
    GIVES(LIGHTWELL_INVALID_OPERATION, lightwell_context_leave(again));
    OK(lightwell_context_leave(context));
    OK(lightwell_context_close(again));
    GIVES(LIGHTWELL_INVALID_OPERATION, lightwell_context_enter(context));
    OK(lightwell_handle_release(again));
    OK(lightwell_handle_release(context));
    return 0;
}
