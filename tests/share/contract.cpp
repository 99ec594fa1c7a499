#include "share/contract.hpp"

#include <GLFW/glfw3.h>

#include <stdexcept>

#include "core/memory.hpp"

namespace lightwell::test {
namespace {

gl::Context make_context() {
    if (count_setting("LIGHTWELL_TEST_GLX", 0) == 0) {
        return gl::Context::headless(Device::best());
    }
    glfwInit();
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(64, 48, "test", nullptr, nullptr);
    if (window == nullptr) {
        throw std::runtime_error("LIGHTWELL_TEST_GLX is set, but no window can be opened");
    }
    glfwMakeContextCurrent(window);
    gl::Context context = gl::Context::current();
    glfwMakeContextCurrent(nullptr);
    return context;
}

}  // namespace

std::vector<BackEnd> all_back_ends() {
    return {
        {"cpu_mapped", Device::cpu(), Route::host_mapped},
        {"cpu_pinned", Device::cpu(), Route::host_mapped, "", true},
        {"cpu_staged", Device::cpu(), Route::staged, "sub_image_reads"},
        {"cuda_registered", Device::cuda(), Route::registered},
        {"cuda_imported", Device::cuda(), Route::imported},
        {"cuda_fences", Device::cuda(), Route::imported, "semaphores,sub_image_reads"},
        {"cuda_staged", Device::cuda(), Route::staged},
    };
}

const gl::Context& test_context() {
    static const gl::Context context = make_context();
    return context;
}

int count_setting(const char* name, int otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoi(value) : otherwise;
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
    queue_.emplace(core::Queue::on(back_end.device));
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

void put(const MappedBuffer& mapping, const Bytes& bytes) {
    core::upload(core::Queue::of(mapping.stream()), mapping.data(), bytes.data(),
                 std::ssize(bytes));
}

Bytes get(const MappedBuffer& mapping) {
    Bytes bytes(mapping.size());
    core::download(core::Queue::of(mapping.stream()), bytes.data(), mapping.const_data(),
                   mapping.size());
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
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, size, bytes.data());
    return bytes;
}

}  // namespace lightwell::test
