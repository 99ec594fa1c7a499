#include "gl/context_facts.hpp"

#include <epoxy/gl.h>

#include "core/errors.hpp"
#include "core/shared_library.hpp"
#include "gl/egl.hpp"
#include "gl/features.hpp"

namespace lightwell::gl {
namespace {

[[noreturn]] void refuse(std::string_view version) {
    core::fail(ErrorKind::unavailable,
               "the current context is {}; Lightwell needs OpenGL 3.3 or OpenGL ES 3.0, or later",
               version);
}

/// Empty unless the current context is EGL's. It does without libepoxy, which looks for the
/// functions of OpenGL ES in a library of their own, and ends the process if that is missing.
std::string_view version_from_egl() {
    const Egl* functions = egl_if_loaded();
    if (functions == nullptr || functions->GetCurrentContext() == EGL_NO_CONTEXT) {
        return {};
    }
    const auto get = reinterpret_cast<PFNGLGETSTRINGPROC>(functions->GetProcAddress("glGetString"));
    const GLubyte* text = get != nullptr ? get(GL_VERSION) : nullptr;
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

void require_loader() {
    const std::string_view version = version_from_egl();
    if (version.starts_with("OpenGL ES-")) {  // Version 1 names its profile.
        refuse(core::quote(version));
    }
    if (!version.starts_with("OpenGL ES")) {
        require_gl_library();
    } else if (const auto library = core::SharedLibrary::open("libGLESv2.so.2"); !library) {
        core::fail(ErrorKind::unavailable, "there is no OpenGL ES loader ({}); install libgles2",
                   library.failure());
    }
}

}  // namespace

ContextFacts facts_of_current_context() {
    require_loader();
    ContextFacts facts{gl_string(GL_VENDOR), gl_string(GL_RENDERER), gl_string(GL_VERSION), {}};
    if (facts.version.empty() || !offers({.desktop = 33, .es = 30})) {
        refuse(fmt::format("{} on {}", core::quote(facts.version), core::quote(facts.renderer)));
    }
    facts.uuid = uuid_of_current_context();
    return facts;
}

}  // namespace lightwell::gl
