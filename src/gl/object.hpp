#pragma once

#include <epoxy/gl.h>

#include <cstdint>
#include <memory>

#include "gl/context_state.hpp"

namespace lightwell::gl {

enum class ObjectKind : std::uint8_t {
    buffer,
    texture,
    renderbuffer,
    framebuffer,
    vertex_array,
    program,
    memory,     ///< Needs GL_EXT_memory_object.
    semaphore,  ///< Needs GL_EXT_semaphore.
};

/// Owns the name of a GL object. It may be destroyed on any thread and at any time: the name is
/// deleted when its share group is next current, and never after the group has closed. Contexts
/// do not share framebuffers and vertex arrays, so those serve only the one that made them.
class Object {
public:
    Object() = default;
    /// Makes a new name. The context must be current.
    Object(ContextState& context, ObjectKind kind);
    Object(const Context& context, ObjectKind kind) : Object(ContextState::of(context), kind) {}
    ~Object();
    Object(Object&& other) noexcept;
    Object& operator=(Object&& other) noexcept;

    [[nodiscard]] GLuint name() const { return name_; }
    explicit operator bool() const { return name_ != 0; }

private:
    std::weak_ptr<ContextState> context_;
    /// Null for a kind that contexts share.
    std::shared_ptr<NativeContext> only_in_;
    ObjectKind kind_ = ObjectKind::buffer;
    GLuint name_ = 0;
};

}  // namespace lightwell::gl
