#include "share/users_context.hpp"

#include <array>
#include <stdexcept>

#include <gtest/gtest.h>

#include "core/shared_library.hpp"
#include "gl/egl.hpp"
#include "gl/headless.hpp"

namespace lightwell::test {
namespace {

template <class Result, class... Arguments>
Result call_glx(const char* name, Arguments... arguments) {
    Result (*function)(Arguments...) = nullptr;
    if (!core::SharedLibrary::open("libGL.so.1").load(name, function)) {
        throw std::runtime_error(std::string("there is no ") + name);
    }
    return function(arguments...);
}

void* create_in_glx(const gl::Binding& like, void* shared) {
    constexpr int glx_screen = 0x800C;
    constexpr int glx_config_id = 0x8013;
    constexpr int glx_rgba_type = 0x8014;
    int screen = 0;
    std::array wanted{glx_config_id, 0, 0};
    call_glx<int>("glXQueryContext", like.display, like.context, glx_screen, &screen);
    call_glx<int>("glXQueryContext", like.display, like.context, glx_config_id, &wanted[1]);
    int count = 0;
    void** configs =
        call_glx<void**>("glXChooseFBConfig", like.display, screen, wanted.data(), &count);
    if (count == 0) {
        return nullptr;
    }
    void* config = *configs;
    call_glx<int>("XFree", configs);
    return call_glx<void*>("glXCreateNewContext", like.display, config, glx_rgba_type, shared, 1);
}

void* create_in_egl(const gl::Binding& like, void* shared) {
    const std::array attributes{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                EGL_NONE};
    const EGLenum previous = gl::egl().QueryAPI();
    gl::egl().BindAPI(EGL_OPENGL_API);
    void* context = gl::egl().CreateContext(like.display, nullptr, shared, attributes.data());
    gl::egl().BindAPI(previous);
    return context;
}

}  // namespace

UsersContext::UsersContext(Sharing sharing) {
    void* shared = sharing == Sharing::with_current ? binding_.context : nullptr;
    binding_.context = binding_.api == gl::Api::egl ? create_in_egl(binding_, shared)
                                                    : create_in_glx(binding_, shared);
    if (binding_.context == nullptr) {
        throw std::runtime_error("cannot make a second OpenGL context");
    }
}

UsersContext::~UsersContext() {
    EXPECT_NO_THROW(run([] {
        EXPECT_EQ(glGetError(), GL_NO_ERROR);
        gl::Context::current().close();
    }));
    if (binding_.api == gl::Api::egl) {
        gl::destroy_headless(binding_);
    } else {
        EXPECT_NO_THROW(call_glx<void>("glXDestroyContext", binding_.display, binding_.context));
    }
}

}  // namespace lightwell::test
