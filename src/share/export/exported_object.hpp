#pragma once

#include <epoxy/gl.h>

#include <string>

#include <lightwell/share/export.hpp>

#include "core/errors.hpp"
#include "gl/context_state.hpp"

namespace lightwell::share {

/// An object that can be exported, as OpenGL describes it now.
struct ExportedObject {
    GLuint name = 0;
    /// What it is bound to: for a face, the cube.
    GLenum binding = 0;
    /// Its own name for a buffer, and a buffer texture's buffer. Else 0.
    GLuint buffer = 0;
    /// What OpenGL tells; the rest depends on where the memory is.
    MemoryLayout layout;

    [[nodiscard]] GLenum target() const { return layout.gl_target; }
    [[nodiscard]] std::string label() const;
    /// The object whose memory it is.
    [[nodiscard]] gl::ObjectName identity() const;

    friend bool operator==(const ExportedObject&, const ExportedObject&) = default;
};

/// Validates as Mesa's interop interface does, in the same order. Throws `ExportError`.
[[nodiscard]] ExportedObject examine(GLenum target, GLuint name, int level);

template <class... Args>
[[noreturn]] void refuse_export(ExportFault fault, const ExportedObject& object,
                                fmt::format_string<Args...> why, Args&&... args) {
    throw ExportError(fault, fmt::format("{} cannot be exported: {}", object.label(),
                                         fmt::format(why, std::forward<Args>(args)...)));
}

/// Sets a buffer texture's offset and size from OpenGL's answers, which have only 32 bits.
void set_range(ExportedObject& object, std::int64_t whole, GLint offset, GLint size);

}  // namespace lightwell::share
