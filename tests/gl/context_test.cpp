#include <epoxy/gl.h>
// GLFW must come after libepoxy.
#include <GLFW/glfw3.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread>

#include <gtest/gtest.h>

#include "gl/egl.hpp"
#include "gl/guards.hpp"
#include "gl/headless.hpp"
#include "gl/program.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/variable.hpp"

namespace lightwell::test {
namespace {

using gl::Context;
using gl::CurrentScope;

GLuint bound_buffer(const gl::Object& buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer.name());
    return buffer.name();
}

TEST(Context, IsCurrentOnlyInItsScope) {
    const Context outer = Context::headless();
    const Context inner = Context::headless();
    EXPECT_NE(outer.renderer(), "");
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "no OpenGL context is current", Context::current));
    {
        const CurrentScope first(outer);
        {
            const CurrentScope second(inner);
            EXPECT_EQ(Context::current(), inner);
            EXPECT_FALSE(outer.is_current());
        }
        (void)Context::headless();
        EXPECT_EQ(Context::current(), outer);
        std::thread([&] {
            EXPECT_TRUE(
                fails_with(ErrorKind::misuse, "another thread", [&] { CurrentScope{outer}; }));
        }).join();
    }
    EXPECT_EQ(gl::current_binding().context, nullptr);
    outer.close();
    EXPECT_TRUE(fails_with(ErrorKind::misuse, "closed", [&] { CurrentScope{outer}; }));
}

TEST(Context, DeletesObjectsWhenItIsNextCurrent) {
    const Context context = Context::headless();
    GLuint name = 0;
    {
        const CurrentScope scope(context);
        gl::Object buffer(context, gl::ObjectKind::buffer);
        name = bound_buffer(buffer);
        std::thread([&] { buffer = {}; }).join();
        EXPECT_TRUE(glIsBuffer(name));
    }
    const CurrentScope scope(context);
    EXPECT_FALSE(glIsBuffer(name));
}

TEST(Context, IsNotMistakenForALaterOneWithItsHandle) {
    std::vector<std::pair<Context, gl::Object>> earlier;
    for (int count = 0; count < 6; ++count) {
        const gl::Binding users = gl::create_headless(Device::cpu());
        gl::rebind({}, users);
        for (const auto& [context, buffer] : earlier) {
            EXPECT_FALSE(context.is_current());
        }
        const Context context = Context::current();
        gl::Object buffer(context, gl::ObjectKind::buffer);
        bound_buffer(buffer);
        for (auto& [ignored, stale] : earlier) {
            stale = {};
        }
        EXPECT_TRUE(glIsBuffer(buffer.name()));
        earlier.emplace_back(context, std::move(buffer));
        gl::rebind(users, {});
        gl::destroy_headless(users);
    }
}

TEST(Context, TakesOpenGlEs3) {
    const gl::Binding desktop = gl::create_headless(Device::cpu());
    const std::array attributes{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    ASSERT_EQ(gl::egl().QueryAPI(), EGL_OPENGL_ES_API);
    const gl::Binding embedded{
        gl::Api::egl, desktop.display,
        gl::egl().CreateContext(desktop.display, nullptr, EGL_NO_CONTEXT, attributes.data())};
    gl::rebind({}, embedded);
    const Context context = Context::current();
    EXPECT_TRUE(context.version().starts_with("OpenGL ES 3."));
    EXPECT_TRUE(context.is_current());
    context.close();
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
    gl::rebind(embedded, {});
    gl::destroy_headless(embedded);
    gl::destroy_headless(desktop);
}

using ContextOnCuda = CudaTest;

TEST_F(ContextOnCuda, IsOnTheDevicesOwnGpu) {
    const std::string lack = gl::what_nvidia_gl_lacks(gl::Api::egl);
    if (!lack.empty()) {
        return skip_for_lack_of_gpu(lack);
    }
    for (int ordinal = 0; ordinal < cuda_status().device_count; ++ordinal) {
        EXPECT_EQ(Context::headless(Device::cuda(ordinal)).cuda_device(), Device::cuda(ordinal));
    }
}

TEST(Context, NamesWhatAMachineWithoutGraphicsLacks) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto report = [] {
        try {
            (void)Context::headless();
        } catch (const Error& error) {
            std::cerr << error.what() << "; " << gl::what_nvidia_gl_lacks(gl::Api::egl);
            std::_Exit(error.kind() == ErrorKind::unavailable ? 0 : 1);
        }
    };
    // An empty file stands in the way of a library, in a fresh process that searches here first.
    const auto folder = std::filesystem::absolute("lightwell-broken-graphics");
    const auto only_with = [&](std::initializer_list<const char*> files) {
        std::filesystem::remove_all(folder);
        std::filesystem::create_directories(folder);
        for (const char* file : files) {
            std::ofstream{folder / file};
        }
    };
    const char* path = std::getenv("LD_LIBRARY_PATH");
    const Variable libraries("LD_LIBRARY_PATH",
                             (folder.string() + ":" + (path != nullptr ? path : "")).c_str());
    const Variable vendors("__EGL_VENDOR_LIBRARY_FILENAMES", (folder / "vendor.json").c_str());
    const auto exits = testing::ExitedWithCode(0);
    only_with({"libEGL.so.1"});
    EXPECT_EXIT(report(), exits, "no EGL loader");
    only_with({"libGL.so.1", "libOpenGL.so.0"});
    EXPECT_EXIT(report(), exits, "no OpenGL loader");
    only_with({"libEGL_nvidia.so.0"});
    EXPECT_EXIT(report(), exits, "no EGL vendor file in .*libEGL_nvidia.so.0 is missing");
    only_with({"vendor.json"});
    EXPECT_EXIT(report(), exits, "library named in .*vendor.json");
    std::filesystem::remove_all(folder);
}

TEST(Guards, RaiseTheUsersErrorsAgain) {
    const CurrentScope scope(Context::headless());
    const std::array<std::pair<GLenum, void (*)()>, 4> faults{{
        {GL_INVALID_ENUM, [] { glEnable(GL_NONE); }},
        {GL_INVALID_VALUE, [] { glViewport(0, 0, -1, -1); }},
        {GL_INVALID_OPERATION, [] { glBindVertexArray(12345); }},
        {GL_INVALID_FRAMEBUFFER_OPERATION, [] { glClear(GL_COLOR_BUFFER_BIT); }},
    }};
    for (const auto& [error, cause] : faults) {
        cause();
        {
            const gl::ErrorScope errors;
            EXPECT_EQ(errors.take(), GL_NO_ERROR);
            glDisable(GL_NONE);
        }
        EXPECT_EQ(glGetError(), error);
        EXPECT_EQ(glGetError(), GL_NO_ERROR);
    }
}

TEST(Programs, LinkOrGiveTheLog) {
    const Context context = Context::headless();
    const CurrentScope scope(context);
    const char* vertex = "#version 330\nvoid main() { gl_Position = vec4(0); }";
    const gl::Object program =
        gl::make_program(context, vertex, "#version 330\nout vec4 c; void main() { c = vec4(1); }");
    EXPECT_TRUE(glIsProgram(program.name()));
    EXPECT_TRUE(fails_with(ErrorKind::graphics, "nonsense", [&] {
        (void)gl::make_program(context, vertex, "#version 330\nvoid main() { nonsense = 1; }");
    }));
}

TEST(Windowed, GlxAndEglTakeTurnsAndTheWindowMayCloseFirst) {
    if (std::getenv("LIGHTWELL_TEST_GLX") == nullptr) {
        GTEST_SKIP() << "needs a display, and LIGHTWELL_TEST_GLX=1";
    }
    ASSERT_TRUE(glfwInit());
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow* window = glfwCreateWindow(64, 48, "test", nullptr, nullptr);
    ASSERT_NE(window, nullptr);
    glfwMakeContextCurrent(window);
    const Context windowed = Context::current();
    const gl::Object outlives_the_window(windowed, gl::ObjectKind::buffer);
    EXPECT_EQ(windowed.api(), gl::Api::glx);
    {
        const CurrentScope headless(Context::headless());
        EXPECT_FALSE(windowed.is_current());
        const CurrentScope back(windowed);
        EXPECT_EQ(gl::read_drawable_size(), (std::array{64, 48}));
    }
    EXPECT_EQ(Context::current(), windowed);
    glfwDestroyWindow(window);
    glfwTerminate();
    EXPECT_FALSE(windowed.is_current());
}

}  // namespace
}  // namespace lightwell::test
