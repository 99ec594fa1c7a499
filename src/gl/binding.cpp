#include "gl/binding.hpp"

#include <atomic>
#include <mutex>

#include "core/errors.hpp"
#include "core/shared_library.hpp"
#include "gl/egl.hpp"

namespace lightwell::gl {
namespace {

/// The little of GLX and Xlib that is needed, declared here so that the build needs neither.
struct Glx {
    using ErrorHandler = int(void* display, void* event);

    void* (*current_context)() = nullptr;
    void* (*current_display)() = nullptr;
    std::uintptr_t (*current_draw)() = nullptr;
    std::uintptr_t (*current_read)() = nullptr;
    int (*make_current)(void*, std::uintptr_t, std::uintptr_t, void*) = nullptr;
    void (*query_drawable)(void*, std::uintptr_t, int, unsigned*) = nullptr;
    ErrorHandler* (*set_error_handler)(ErrorHandler*) = nullptr;
};

const Glx* glx_if_loaded() {
    static std::atomic<const Glx*> loaded;
    if (const Glx* functions = loaded) {
        return functions;
    }
    auto library = core::SharedLibrary::already_loaded("libGLX.so.0");
    if (!library) {
        library = core::SharedLibrary::already_loaded("libGL.so.1");
    }
    if (!library) {
        return nullptr;
    }
    static Glx glx;
    static const bool complete = library.load("glXGetCurrentContext", glx.current_context) &&
                                 library.load("glXGetCurrentDisplay", glx.current_display) &&
                                 library.load("glXGetCurrentDrawable", glx.current_draw) &&
                                 library.load("glXGetCurrentReadDrawable", glx.current_read) &&
                                 library.load("glXMakeContextCurrent", glx.make_current) &&
                                 library.load("glXQueryDrawable", glx.query_drawable) &&
                                 library.load("XSetErrorHandler", glx.set_error_handler);
    loaded = complete ? &glx : nullptr;
    return loaded;
}

EGLSurface surface(std::uintptr_t drawable) {
    return reinterpret_cast<EGLSurface>(drawable);  // NOLINT(performance-no-int-to-ptr)
}

bool bind(const Binding& binding) {
    if (binding.api == Api::egl) {
        return egl().MakeCurrent(binding.display, surface(binding.draw), surface(binding.read),
                                 binding.context) == EGL_TRUE;
    }
    // GLX reports a refusal as an X error, and Xlib's default handler ends the process.
    static std::mutex handler_mutex;
    const std::scoped_lock lock(handler_mutex);
    const Glx& glx = *glx_if_loaded();
    static std::atomic<Glx::ErrorHandler*> previous;
    thread_local bool is_binding = false;
    is_binding = true;
    previous = glx.set_error_handler([](void* display, void* event) {
        Glx::ErrorHandler* users = previous;
        return is_binding || users == nullptr ? 0 : users(display, event);
    });
    const int bound =
        glx.make_current(binding.display, binding.draw, binding.read, binding.context);
    glx.set_error_handler(previous);
    is_binding = false;
    return bound != 0;
}

}  // namespace

void* current_handle(Api api) {
    if (api == Api::egl) {
        const Egl* functions = egl_if_loaded();
        return functions != nullptr ? functions->GetCurrentContext() : nullptr;
    }
    const Glx* functions = glx_if_loaded();
    return functions != nullptr ? functions->current_context() : nullptr;
}

Binding current_binding() {
    if (void* context = current_handle(Api::egl)) {
        return {Api::egl, egl().GetCurrentDisplay(), context,
                reinterpret_cast<std::uintptr_t>(egl().GetCurrentSurface(EGL_DRAW)),
                reinterpret_cast<std::uintptr_t>(egl().GetCurrentSurface(EGL_READ))};
    }
    if (void* context = current_handle(Api::glx)) {
        const Glx& glx = *glx_if_loaded();
        return {Api::glx, glx.current_display(), context, glx.current_draw(), glx.current_read()};
    }
    return {};
}

void rebind(const Binding& from, const Binding& to) {
    // A thread cannot have both an EGL and a GLX context.
    const bool releases = from.context != nullptr && (to.context == nullptr || to.api != from.api);
    if (releases && !bind({from.api, from.display})) {
        core::fail(ErrorKind::graphics, "cannot release the thread's OpenGL context");
    }
    if (to.context == nullptr || bind(to)) {
        return;
    }
    const EGLint error = to.api == Api::egl ? egl().GetError() : EGL_BAD_ACCESS;
    if (from.context != nullptr && current_handle(from.api) != from.context) {
        bind(from);
    }
    if (error == EGL_SUCCESS) {
        throw RefusedBesideGlx();
    }
    if (error == EGL_BAD_ACCESS || error == EGL_BAD_CONTEXT) {
        core::fail(ErrorKind::misuse,
                   "cannot make the OpenGL context current: it is current on another thread, or "
                   "was destroyed");
    }
    core::fail(ErrorKind::graphics, "cannot make the OpenGL context current (EGL error {:#x})",
               error);
}

std::array<int, 2> read_drawable_size() {
    const Binding binding = current_binding();
    std::array<int, 2> size{};
    for (int axis = 0; axis < 2 && binding.read != 0; ++axis) {
        if (binding.api == Api::egl) {
            egl().QuerySurface(binding.display, surface(binding.read),
                               axis == 0 ? EGL_WIDTH : EGL_HEIGHT, &size.at(axis));
        } else {
            constexpr int glx_width = 0x801D;  // GLX_HEIGHT follows it.
            unsigned extent = 0;
            glx_if_loaded()->query_drawable(binding.display, binding.read, glx_width + axis,
                                            &extent);
            size.at(axis) = static_cast<int>(extent);
        }
    }
    return size;
}

}  // namespace lightwell::gl
