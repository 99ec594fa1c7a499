#include "gl/program.hpp"

#include <array>

#include "core/errors.hpp"

namespace lightwell::gl {
namespace {

using Log = std::array<char, 512>;

void attach_shader(GLuint program, GLenum stage, std::string_view source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.data();
    const auto length = static_cast<GLint>(source.size());
    glShaderSource(shader, 1, &text, &length);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // It lives on as long as the program.
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == GL_FALSE) {
        Log log{};
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        core::fail(ErrorKind::graphics, "cannot compile a {} shader: {}",
                   stage == GL_VERTEX_SHADER ? "vertex" : "fragment", core::quote(log.data()));
    }
}

}  // namespace

Object make_program(const Context& context, std::string_view vertex_source,
                    std::string_view fragment_source) {
    return make_program(ContextState::of(context), vertex_source, fragment_source, nullptr);
}

Object make_program(ContextState& context, std::string_view vertex_source,
                    std::string_view fragment_source, const char* recorded) {
    Object program(context, ObjectKind::program);
    attach_shader(program.name(), GL_VERTEX_SHADER, vertex_source);
    attach_shader(program.name(), GL_FRAGMENT_SHADER, fragment_source);
    if (recorded != nullptr) {
        glTransformFeedbackVaryings(program.name(), 1, &recorded, GL_INTERLEAVED_ATTRIBS);
    }
    glLinkProgram(program.name());
    GLint linked = GL_FALSE;
    glGetProgramiv(program.name(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        Log log{};
        glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
        core::fail(ErrorKind::graphics, "cannot link a shader program: {}",
                   core::quote(log.data()));
    }
    return program;
}

}  // namespace lightwell::gl
