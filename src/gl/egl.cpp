#include "gl/egl.hpp"

#include <atomic>

#include "core/errors.hpp"
#include "core/shared_library.hpp"

namespace lightwell::gl {
namespace {

constexpr const char* egl_library = "libEGL.so.1";

std::atomic<const Egl*> loaded_egl;

const Egl* load(const core::SharedLibrary& library) {
    if (!library) {
        return nullptr;
    }
    static Egl functions;
    static const bool complete = [&] {
        bool found = true;
#define LIGHTWELL_LOAD(Type, name) found = library.load("egl" #name, functions.name) && found;
        LIGHTWELL_EGL_FUNCTIONS(LIGHTWELL_LOAD)
#undef LIGHTWELL_LOAD
        return found;
    }();
    loaded_egl = complete ? &functions : nullptr;
    return loaded_egl;
}

}  // namespace

const Egl& egl() {
    if (const Egl* functions = loaded_egl) {
        return *functions;
    }
    const auto library = core::SharedLibrary::open(egl_library);
    const Egl* functions = load(library);
    if (functions == nullptr) {
        core::fail(ErrorKind::unavailable, "there is no EGL loader ({}); install libegl1",
                   library ? "libEGL.so.1 lacks EGL's functions" : library.failure());
    }
    return *functions;
}

const Egl* egl_if_loaded() {
    const Egl* functions = loaded_egl;
    return functions != nullptr ? functions
                                : load(core::SharedLibrary::already_loaded(egl_library));
}

void require_gl_library() {
    const auto library = core::SharedLibrary::open("libGL.so.1");
    if (!library && !core::SharedLibrary::open("libOpenGL.so.0")) {
        core::fail(ErrorKind::unavailable,
                   "there is no OpenGL loader ({}); install libgl1 or libopengl0",
                   library.failure());
    }
}

}  // namespace lightwell::gl
