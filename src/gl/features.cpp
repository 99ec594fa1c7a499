#include "gl/features.hpp"

#include <epoxy/gl.h>

namespace lightwell::gl {

bool is_es() {
    return !epoxy_is_desktop_gl();
}

bool offers(Since version, const char* extension) {
    const int first = is_es() ? version.es : version.desktop;
    return (first != 0 && epoxy_gl_version() >= first) ||
           (extension != nullptr && epoxy_has_gl_extension(extension));
}

}  // namespace lightwell::gl
