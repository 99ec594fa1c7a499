#include "gl/features.hpp"

#include <epoxy/gl.h>

#include <string_view>

namespace lightwell::gl {

const char* gl_string(unsigned name) {
    const auto* text = reinterpret_cast<const char*>(glGetString(name));
    return text != nullptr ? text : "";
}

// epoxy_is_desktop_gl searches the disk for GLX at every call, which is too slow for a handoff.
bool is_es() {
    return std::string_view(gl_string(GL_VERSION)).starts_with("OpenGL ES");
}

bool offers(Since version, const char* extension) {
    const int first = is_es() ? version.es : version.desktop;
    if (first != 0 && epoxy_gl_version() >= first) {
        return true;
    }
    // Only OpenGL ES is sure to have them in one string, which is far quicker to search.
    return extension != nullptr &&
           (is_es() ? epoxy_extension_in_string(gl_string(GL_EXTENSIONS), extension)
                    : epoxy_has_gl_extension(extension));
}

void memory_barrier(unsigned bits) {
    if (offers({.desktop = 42, .es = 31}, "GL_ARB_shader_image_load_store")) {
        glMemoryBarrier(bits);
    }
}

}  // namespace lightwell::gl
