#pragma once

/// What the current context offers. Ask before any call that is not in both OpenGL 3.3 and
/// OpenGL ES 3.0, as libepoxy ends the process when a function is missing.
namespace lightwell::gl {

/// `glGetString`, but never null.
[[nodiscard]] const char* gl_string(unsigned name);

[[nodiscard]] bool is_es();

/// The first version of each API that has a feature, as 45 for 4.5; 0 if none has.
struct Since {
    int desktop = 0;
    int es = 0;
};

/// Whether the context has that version, or else the extension.
[[nodiscard]] bool offers(Since version, const char* extension = nullptr);

/// `glMemoryBarrier`, if the context has it. Persistent mappings can exist without.
void memory_barrier(unsigned bits);

/// Whether it has `glGetTexLevelParameteriv`, without which a texture's size cannot be learnt.
[[nodiscard]] inline bool describes_textures() {
    return offers({.desktop = 10, .es = 31});
}

/// The cause and the remedy, for a message, where it does not.
inline constexpr const char* no_texture_descriptions =
    "OpenGL ES 3.0 cannot tell a texture's size or format; use a context of 3.1 or later";

}  // namespace lightwell::gl
