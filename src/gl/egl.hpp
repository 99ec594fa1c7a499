#pragma once

#define EGL_NO_X11
#include <epoxy/egl.h>

#include <string>

#define LIGHTWELL_EGL_FUNCTIONS(X)                    \
    X(PFNEGLBINDAPIPROC, BindAPI)                     \
    X(PFNEGLCREATECONTEXTPROC, CreateContext)         \
    X(PFNEGLDESTROYCONTEXTPROC, DestroyContext)       \
    X(PFNEGLGETCURRENTCONTEXTPROC, GetCurrentContext) \
    X(PFNEGLGETCURRENTDISPLAYPROC, GetCurrentDisplay) \
    X(PFNEGLGETCURRENTSURFACEPROC, GetCurrentSurface) \
    X(PFNEGLGETERRORPROC, GetError)                   \
    X(PFNEGLGETPROCADDRESSPROC, GetProcAddress)       \
    X(PFNEGLINITIALIZEPROC, Initialize)               \
    X(PFNEGLMAKECURRENTPROC, MakeCurrent)             \
    X(PFNEGLQUERYAPIPROC, QueryAPI)                   \
    X(PFNEGLQUERYSTRINGPROC, QueryString)             \
    X(PFNEGLQUERYSURFACEPROC, QuerySurface)

namespace lightwell::gl {

/// libEGL's entry points. libepoxy's own abort the process when the library is missing, or when
/// the current display does not list a client extension.
struct Egl {
#define LIGHTWELL_DECLARE(Type, name) Type name = nullptr;
    LIGHTWELL_EGL_FUNCTIONS(LIGHTWELL_DECLARE)
#undef LIGHTWELL_DECLARE
};

/// Loads the library. Throws `unavailable`.
[[nodiscard]] const Egl& egl();

/// Null unless the process has loaded the library.
[[nodiscard]] const Egl* egl_if_loaded();

/// Throws `unavailable` unless libepoxy will find OpenGL's entry points.
void require_gl_library();

}  // namespace lightwell::gl
