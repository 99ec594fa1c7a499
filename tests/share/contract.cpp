#include "share/contract.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <stdexcept>

#include "gl/context_state.hpp"
#include "gl/egl.hpp"
#include "gl/guards.hpp"
#include "share/route/buffer_storage.hpp"

#if LIGHTWELL_WITH_CUDA
#include "share/cuda/interop.hpp"
#endif

namespace lightwell::test {
namespace {

/// On the display of the usual context, and so on its GPU.
gl::Context make_egl_context(Profile profile) {
    void* display = gl::ContextState::of(test_context()).binding().display;
    const bool is_es = profile == Profile::es;
    const std::array for_es{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLenum api = gl::egl().QueryAPI();
    gl::egl().BindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const gl::Binding made{
        gl::Api::egl, display,
        gl::egl().CreateContext(display, nullptr, EGL_NO_CONTEXT, is_es ? for_es.data() : nullptr)};
    gl::egl().BindAPI(api);
    if (made.context == nullptr) {
        throw std::runtime_error("EGL has no context of that profile");
    }
    const gl::Binding previous = gl::current_binding();
    gl::rebind(previous, made);
    gl::Context context = gl::Context::current();
    gl::rebind(made, previous);
    return context;
}

gl::Context make_context(Profile profile) {
    if (count_setting("LIGHTWELL_TEST_GLX", 0) == 0) {
        return profile == Profile::usual ? gl::Context::headless(Device::best())
                                         : make_egl_context(profile);
    }
    glfwInit();
    if (profile == Profile::es) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    }
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(64, 48, "test", nullptr, nullptr);
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 1);
    if (window == nullptr) {
        throw std::runtime_error("LIGHTWELL_TEST_GLX is set, but no window can be opened");
    }
    glfwMakeContextCurrent(window);
    gl::Context context = gl::Context::current();
    glfwMakeContextCurrent(nullptr);
    return context;
}

std::int64_t packed_row_bytes(const MappedImage& image) {
    return size_of(image.dtype()) * image.channels() * image.width();
}

void copy_texels(const MappedImage& image, std::uint8_t* bytes, bool to_image) {
    if (image.device().kind == DeviceKind::opencl) {
        return copy_opencl_texels(image, bytes, to_image);
    }
    if (image.device() == Device::cpu()) {
        const ArrayView view = to_image ? image.pixels() : image.const_pixels();
        for (int row = 0; row < image.depth() * image.height();
             ++row, bytes += packed_row_bytes(image)) {
            auto* pixels = const_cast<char*>(static_cast<const char*>(view.data)) +  // NOLINT
                           row * view.strides[view.shape.rank() - 3];
            to_image ? std::memcpy(pixels, bytes, packed_row_bytes(image))
                     : std::memcpy(bytes, pixels, packed_row_bytes(image));
        }
        return;
    }
#if LIGHTWELL_WITH_CUDA
    CUDA_MEMCPY3D copy{};  // NOLINT(*-invalid-enum-default-*)
    copy.srcMemoryType = to_image ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY;
    copy.dstMemoryType = to_image ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST;
    copy.srcArray = copy.dstArray = image.cuda_array();
    copy.srcHost = copy.dstHost = bytes;
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = packed_row_bytes(image);
    copy.srcHeight = copy.dstHeight = copy.Height = image.height();
    copy.Depth = image.depth();
    const core::Queue queue = core::Queue::of(image.stream());
    const core::cuda::ContextScope scope(queue.context);
    core::cuda::check(share::interop().cuMemcpy3DAsync(&copy, queue.handle), "copy texels");
    queue.synchronize();
#endif
}

GLenum target_of(const TextureSpec& spec, SubImage part) {
    return spec.kind == TextureKind::cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + part.layer
                                          : static_cast<GLenum>(spec.kind);
}

/// A 2D texture like one layer of another, which glCopyImageSubData connects to any kind.
class Relay {
public:
    Relay(const Texture& texture, int level)
        : spec(texture.spec()),
          format(share::format_of(spec.format)),
          width(std::max(spec.width >> level, 1)),
          height(std::max(spec.height >> level, 1)) {
        glCreateTextures(GL_TEXTURE_2D, 1, &name);
        if (!format.is_legacy()) {
            glTextureStorage2D(name, 1, static_cast<GLenum>(spec.format), width, height);
        }
        glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    }
    ~Relay() {
        glPixelStorei(GL_PACK_ALIGNMENT, 4);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
        glDeleteTextures(1, &name);
    }
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;

    const TextureSpec spec;
    const share::Format& format;
    const int width;
    const int height;
    GLuint name = 0;
};

std::vector<BackEnd> back_ends_of(DeviceKind kind) {
    std::vector<BackEnd> back_ends = all_back_ends();
    std::erase_if(back_ends, [&](const BackEnd& each) { return each.device.kind != kind; });
    return back_ends;
}

}  // namespace

std::vector<BackEnd> all_back_ends() {
    return {
        {"cpu_mapped", Device::cpu(), Route::host_mapped},
        {"cpu_pinned", Device::cpu(), Route::host_mapped, "", true},
        {"cpu_staged", Device::cpu(), Route::staged, "texture_extensions"},
        {"cuda_registered", Device::cuda(), Route::registered},
        {"cuda_imported", Device::cuda(), Route::imported},
        {"cuda_fences", Device::cuda(), Route::imported, "semaphores,texture_extensions"},
        {"cuda_staged", Device::cuda(), Route::staged},
        {"opencl_mapped", Device::opencl(), Route::host_mapped},
        {"opencl_pinned", Device::opencl(), Route::host_mapped, "", true},
        {"opencl_registered", Device::opencl(), Route::registered},
        {"opencl_imported", Device::opencl(), Route::imported},
        {"opencl_fences", Device::opencl(), Route::imported, "semaphores,cuda_memory"},
        {"opencl_staged", Device::opencl(), Route::staged, "texture_extensions"},
    };
}

std::vector<BackEnd> image_back_ends() {
    std::vector<BackEnd> back_ends = all_back_ends();
    std::erase_if(back_ends, [](const BackEnd& each) { return each.lasting; });
    back_ends.push_back(
        {"cuda_pixel_buffer", Device::cuda(), Route::registered, "image_registration"});
    return back_ends;
}

std::vector<BackEnd> transfer_back_ends() {
    std::vector<BackEnd> back_ends = image_back_ends();
    std::erase_if(back_ends,
                  [](const BackEnd& each) { return each.device.kind == DeviceKind::opencl; });
    return back_ends;
}

std::vector<BackEnd> cuda_back_ends() {
    return back_ends_of(DeviceKind::cuda);
}

std::vector<BackEnd> opencl_back_ends() {
    return back_ends_of(DeviceKind::opencl);
}

std::vector<BackEnd> in_profile(Profile profile, std::vector<BackEnd> back_ends) {
    // Pinned memory is for desktop OpenGL, and the tests' OpenCL context shares with the usual one.
    std::erase_if(back_ends, [](const BackEnd& each) {
        return each.lasting ||
               (each.device.kind == DeviceKind::opencl && each.route == Route::registered);
    });
    for (BackEnd& each : back_ends) {
        each.profile = profile;
    }
    return back_ends;
}

const gl::Context& test_context(Profile profile) {
    if (profile == Profile::es) {
        static const gl::Context es = make_context(profile);
        return es;
    }
    if (profile == Profile::compatibility) {
        static const gl::Context compatibility = make_context(profile);
        return compatibility;
    }
    static const gl::Context usual = make_context(profile);
    return usual;
}

int count_setting(const char* name, int otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoi(value) : otherwise;
}

std::int64_t open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

void GlTest::TearDown() {
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    EXPECT_EQ(warnings->messages(), std::vector<std::string>{});
}

void ShareTest::SetUp() {
    const BackEnd& back_end = GetParam();
    if (back_end.device.kind == DeviceKind::cuda && cuda_status().device_count == 0) {
        return skip_for_lack_of_gpu(cuda_status().reason);
    }
    if (back_end.device.kind == DeviceKind::cuda && back_end.route != Route::staged &&
        context.cuda_device() != back_end.device) {
        return skip_for_lack_of_gpu("OpenGL runs on " + context.renderer());
    }
    if (back_end.lasting && !epoxy_has_gl_extension("GL_AMD_pinned_memory")) {
        ASSERT_EQ(context.renderer().find("llvmpipe"), std::string::npos);
        GTEST_SKIP() << context.renderer() << " lacks GL_AMD_pinned_memory";
    }
    if (back_end.device.kind == DeviceKind::opencl) {
        return start_opencl();
    }
    queue_.emplace(core::Queue::on(back_end.device));
}

void ShareTest::start_opencl() {
    const Route route = GetParam().route;
    const std::optional<Device> cpu = find_opencl_device(true);
    const std::optional<Device> gpu = find_opencl_device(false);
    ASSERT_TRUE(cpu || gpu) << opencl_status().reason;
    const std::optional<Device> device =
        route == Route::host_mapped || (route == Route::staged && !gpu) ? cpu : gpu;
    if (!device && route == Route::host_mapped) {
        GTEST_SKIP() << "OpenCL has no CPU device";
    }
    if (!device) {
        return skip_for_lack_of_gpu("OpenCL has only the CPU");
    }
    users_ = &UsersOpenCl::kept(
        *device, UsersOpenCl::Options{route == Route::registered ? &context : nullptr,
                                      route == Route::staged || GetParam().lasting});
    if (route == Route::registered && context.api() == gl::Api::egl) {
        if (const auto refusal = check_route(context, stream(), route)) {
            GTEST_SKIP() << "under EGL, " << refusal->reason << "; set LIGHTWELL_TEST_GLX=1";
        }
    }
}

ShareOptions ShareTest::options() {
    return {.route = GetParam().route, .lasting_memory = GetParam().lasting};
}

bool ShareTest::adopts() {
    return GetParam().route != Route::imported && !GetParam().lasting;
}

Bytes pattern(std::int64_t size, std::uint64_t seed) {
    Bytes bytes(size);
    std::uint64_t state = seed * 2 + 1;
    for (std::uint8_t& byte : bytes) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        byte = static_cast<std::uint8_t>(state >> 56);
    }
    return bytes;
}

Bytes texel_pattern(const share::Format& format, std::int64_t texels, std::uint64_t seed) {
    Bytes bytes = pattern(texels * format.texel_bytes(), seed);
    if (format.dtype == DType::float16 || format.dtype == DType::float32) {
        const std::int64_t size = size_of(format.dtype);
        for (std::int64_t top = size - 1; top < std::ssize(bytes); top += size) {
            bytes[top] = (bytes[top] & 0x8F) | 0x30;
        }
    }
    return bytes;
}

void put(const MappedBuffer& mapping, const Bytes& bytes) {
    if (const core::Queue queue = core::Queue::of_any(mapping.stream()); queue.is_opencl()) {
        return cl::write(queue, mapping.opencl_buffer(), bytes.data(), std::ssize(bytes));
    }
    core::upload(core::Queue::of(mapping.stream()), mapping.data(), bytes.data(),
                 std::ssize(bytes));
}

Bytes get(const MappedBuffer& mapping) {
    Bytes bytes(mapping.size());
    if (const core::Queue queue = core::Queue::of_any(mapping.stream()); queue.is_opencl()) {
        cl::read(queue, bytes.data(), mapping.opencl_buffer(), mapping.size());
        return bytes;
    }
    core::download(core::Queue::of(mapping.stream()), bytes.data(), mapping.const_data(),
                   mapping.size());
    return bytes;
}

void put(const MappedImage& mapping, const Bytes& bytes) {
    ASSERT_EQ(std::ssize(bytes), packed_row_bytes(mapping) * mapping.height() * mapping.depth());
    Bytes copy = bytes;
    copy_texels(mapping, copy.data(), true);
}

Bytes get(const MappedImage& mapping) {
    Bytes bytes(packed_row_bytes(mapping) * mapping.height() * mapping.depth());
    copy_texels(mapping, bytes.data(), false);
    return bytes;
}

DeviceBytes::DeviceBytes(const core::Queue& queue, const Bytes& bytes)
    : queue_(queue), memory_(queue, std::ssize(bytes)) {
    core::upload(queue, memory_.data(), bytes.data(), memory_.size());
}

Bytes DeviceBytes::get() const {
    Bytes bytes(memory_.size());
    core::download(queue_, bytes.data(), memory_.data(), memory_.size());
    return bytes;
}

// Not by the texture's name, as NVIDIA's glTextureSubImage3D takes a face from the wrong place.
void gl_upload(const Texture& texture, SubImage part, share::PixelLayout layout,
               const Bytes& bytes) {
    const TextureSpec spec = texture.spec();
    const int width = std::max(spec.width >> part.level, 1);
    const int height = std::max(spec.height >> part.level, 1);
    const gl::PixelStore store(gl::PixelDirection::unpack, 0);
    const gl::Bound bound(static_cast<GLenum>(spec.kind), texture.gl_name());
    if (spec.kind == TextureKind::texture_3d || spec.kind == TextureKind::array_2d) {
        glTexSubImage3D(target_of(spec, part), part.level, 0, 0, part.layer, width, height, 1,
                        layout.format, layout.type, bytes.data());
    } else {
        glTexSubImage2D(target_of(spec, part), part.level, 0, 0, width, height, layout.format,
                        layout.type, bytes.data());
    }
}

void gl_put(const Texture& texture, SubImage part, const Bytes& bytes) {
    const Relay relay(texture, part.level);
    ASSERT_EQ(std::ssize(bytes), relay.format.texel_bytes() * relay.width * relay.height);
    if (relay.format.is_legacy()) {  // Not every driver copies these from image to image.
        return gl_upload(texture, part, relay.format.layout(), bytes);
    }
    glTextureSubImage2D(relay.name, 0, 0, 0, relay.width, relay.height, relay.format.gl_format,
                        relay.format.gl_type(), bytes.data());
    glCopyImageSubData(relay.name, GL_TEXTURE_2D, 0, 0, 0, 0, texture.gl_name(),
                       static_cast<GLenum>(relay.spec.kind), part.level, 0, 0, part.layer,
                       relay.width, relay.height, 1);
}

Bytes gl_get(const Texture& texture, SubImage part) {
    const Relay relay(texture, part.level);
    Bytes bytes(relay.format.texel_bytes() * relay.width * relay.height);
    if (relay.format.is_legacy()) {
        Bytes level(bytes.size() * relay.spec.depth);
        const gl::Bound bound(static_cast<GLenum>(relay.spec.kind), texture.gl_name());
        glGetTexImage(target_of(relay.spec, part), part.level, relay.format.gl_format,
                      relay.format.gl_type(), level.data());
        const int layer = relay.spec.kind == TextureKind::cube ? 0 : part.layer;
        std::copy_n(level.begin() + layer * std::ssize(bytes), bytes.size(), bytes.begin());
        return bytes;
    }
    glCopyImageSubData(texture.gl_name(), static_cast<GLenum>(relay.spec.kind), part.level, 0, 0,
                       part.layer, relay.name, GL_TEXTURE_2D, 0, 0, 0, 0, relay.width, relay.height,
                       1);
    glGetTextureImage(relay.name, 0, relay.format.gl_format, relay.format.gl_type(),
                      static_cast<GLsizei>(bytes.size()), bytes.data());
    return bytes;
}

UsersBuffer::UsersBuffer(const Bytes& bytes) {
    glGenBuffers(1, &name);
    fill(bytes);
}

void UsersBuffer::fill(const Bytes& bytes) const {
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_DYNAMIC_DRAW);
}

void gl_put(GLuint buffer, const Bytes& bytes) {
    const UsersBuffer source(bytes);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, std::ssize(bytes));
    glBindBuffer(GL_COPY_WRITE_BUFFER, 0);
}

Bytes gl_get(GLuint buffer, std::int64_t size) {
    Bytes bytes(size);
    const UsersBuffer target(bytes);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, size);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    share::read_buffer(bytes.data(), target.name, size);
    return bytes;
}

}  // namespace lightwell::test
