#include "gl/object.hpp"

#include <utility>

namespace lightwell::gl {
namespace {

GLuint generate(ObjectKind kind) {
    GLuint name = 0;
    switch (kind) {
        case ObjectKind::buffer: glGenBuffers(1, &name); break;
        case ObjectKind::texture: glGenTextures(1, &name); break;
        case ObjectKind::renderbuffer: glGenRenderbuffers(1, &name); break;
        case ObjectKind::framebuffer: glGenFramebuffers(1, &name); break;
        case ObjectKind::vertex_array: glGenVertexArrays(1, &name); break;
        case ObjectKind::program: name = glCreateProgram(); break;
        case ObjectKind::memory: glCreateMemoryObjectsEXT(1, &name); break;
        case ObjectKind::semaphore: glGenSemaphoresEXT(1, &name); break;
    }
    return name;
}

void destroy(ObjectKind kind, GLuint name) {
    switch (kind) {
        case ObjectKind::buffer: glDeleteBuffers(1, &name); break;
        case ObjectKind::texture: glDeleteTextures(1, &name); break;
        case ObjectKind::renderbuffer: glDeleteRenderbuffers(1, &name); break;
        case ObjectKind::framebuffer: glDeleteFramebuffers(1, &name); break;
        case ObjectKind::vertex_array: glDeleteVertexArrays(1, &name); break;
        case ObjectKind::program: glDeleteProgram(name); break;
        case ObjectKind::memory: glDeleteMemoryObjectsEXT(1, &name); break;
        case ObjectKind::semaphore: glDeleteSemaphoresEXT(1, &name); break;
    }
}

bool is_shared(ObjectKind kind) {
    return kind != ObjectKind::framebuffer && kind != ObjectKind::vertex_array;
}

}  // namespace

Object::Object(ContextState& context, ObjectKind kind)
    : context_(context.weak_from_this()),
      only_in_(is_shared(kind) ? nullptr : context.current_native()),
      kind_(kind),
      name_(generate(kind)) {}

Object::~Object() {
    if (const auto context = context_.lock()) {
        context->run_when_current([kind = kind_, name = name_] { destroy(kind, name); },
                                  only_in_.get());
    }
}

Object::Object(Object&& other) noexcept
    : context_(std::move(other.context_)),
      only_in_(std::move(other.only_in_)),
      kind_(other.kind_),
      name_(std::exchange(other.name_, 0)) {}

Object& Object::operator=(Object&& other) noexcept {
    Object taken(std::move(other));
    std::swap(context_, taken.context_);
    std::swap(only_in_, taken.only_in_);
    std::swap(kind_, taken.kind_);
    std::swap(name_, taken.name_);
    return *this;
}

}  // namespace lightwell::gl
