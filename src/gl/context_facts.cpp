#include "gl/context_facts.hpp"

#include <epoxy/gl.h>

#include "core/errors.hpp"
#include "gl/egl.hpp"

namespace lightwell::gl {
namespace {

std::string gl_string(GLenum name) {
    const auto* text = reinterpret_cast<const char*>(glGetString(name));
    return text != nullptr ? text : "";
}

}  // namespace

ContextFacts facts_of_current_context() {
    require_gl_library();
    ContextFacts facts{gl_string(GL_VENDOR), gl_string(GL_RENDERER), gl_string(GL_VERSION), {}};
    if (facts.version.empty() || facts.version.starts_with("OpenGL ES") ||
        epoxy_gl_version() < 33) {
        core::fail(ErrorKind::unavailable,
                   "the current context is {} on {}; Lightwell needs desktop OpenGL 3.3 or later",
                   core::quote(facts.version), core::quote(facts.renderer));
    }
    facts.uuid = uuid_of_current_context();
    return facts;
}

}  // namespace lightwell::gl
