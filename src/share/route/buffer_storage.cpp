#include "share/route/buffer_storage.hpp"

#include <cstring>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/features.hpp"
#include "gl/guards.hpp"
#include "share/route/rules.hpp"

namespace lightwell::share {
namespace {

bool is_immutable(GLuint name) {
    return gl::offers({.desktop = 44},
                      gl::is_es() ? "GL_EXT_buffer_storage" : "GL_ARB_buffer_storage") &&
           buffer_parameter(name, GL_BUFFER_IMMUTABLE_STORAGE) != 0;
}

}  // namespace

void check_buffer_size(std::int64_t bytes) {
    if (bytes <= 0) {
        core::fail(ErrorKind::invalid_argument, "a buffer cannot have {} bytes", bytes);
    }
    if (bytes > std::int64_t{1} << 40) {
        core::fail(ErrorKind::too_large, "a buffer cannot have {}; the limit is 1 TiB",
                   core::format_bytes(bytes));
    }
}

std::int64_t buffer_parameter(GLuint name, GLenum parameter) {
    const gl::Bound bound(GL_COPY_READ_BUFFER, name);
    GLint64 value = 0;
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, parameter, &value);
    return value;
}

GLbitfield storage_flags(GLuint name) {
    return is_immutable(name)
               ? static_cast<GLbitfield>(buffer_parameter(name, GL_BUFFER_STORAGE_FLAGS))
               : ~GLbitfield{0};
}

bool is_persistent(GLuint name) {
    return is_immutable(name) && (storage_flags(name) & GL_MAP_PERSISTENT_BIT) != 0;
}

bool is_mapped_persistently(GLuint name) {
    return (buffer_parameter(name, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT) != 0;
}

void read_buffer(void* to, GLuint from, std::int64_t bytes) {
    const gl::Bound bound(GL_COPY_READ_BUFFER, from);
    if (!gl::is_es()) {
        return glGetBufferSubData(GL_COPY_READ_BUFFER, 0, bytes, to);
    }
    const gl::ErrorScope errors;
    const void* contents = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytes, GL_MAP_READ_BIT);
    if (contents != nullptr) {
        std::memcpy(to, contents, bytes);
    }
    if (contents == nullptr || glUnmapBuffer(GL_COPY_READ_BUFFER) == GL_FALSE) {
        errors.check("read a buffer");
        core::fail(ErrorKind::graphics, "OpenGL did not give the contents of buffer {}", from);
    }
}

void copy_buffer(GLuint to, GLuint from, std::int64_t bytes, std::int64_t to_offset) {
    const gl::Bound source(GL_COPY_READ_BUFFER, from);
    const gl::Bound target(GL_COPY_WRITE_BUFFER, to);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, to_offset, bytes);
}

void BufferStorage::allocate(std::int64_t bytes) {
    if (adopted_ && is_immutable(name_)) {
        core::fail(ErrorKind::invalid_argument,
                   "buffer {} cannot be resized, as glBufferStorage made it", name_);
    }
    if (name_ == 0 || foreign_) {
        owned_ = gl::Object(*context_, gl::ObjectKind::buffer);
        name_ = owned_.name();
        foreign_ = false;
        exportable_.reset();
    }
    const auto usage =
        static_cast<GLenum>(adopted_ ? buffer_parameter(name_, GL_BUFFER_USAGE) : GL_DYNAMIC_COPY);
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_COPY_WRITE_BUFFER, name_);
    glBufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, usage);
    const bool failed = errors.take() != GL_NO_ERROR;
    if (failed) {
        // What a failure leaves is undefined, so the old size is asked for afresh.
        glBufferData(GL_COPY_WRITE_BUFFER, size_, nullptr, usage);
        core::fail(ErrorKind::out_of_memory, "OpenGL cannot allocate a buffer of {}",
                   core::format_bytes(bytes));
    }
    size_ = bytes;
    core::count_allocation();
}

void BufferStorage::adopt(GLuint name) {
    if (glIsBuffer(name) == GL_FALSE) {
        core::fail(ErrorKind::invalid_argument,
                   "{} does not name a buffer of this OpenGL context; bind it and give it storage "
                   "first",
                   name);
    }
    const std::int64_t size = buffer_parameter(name, GL_BUFFER_SIZE);
    if (size == 0) {
        core::fail(ErrorKind::invalid_argument, "buffer {} has no storage; call glBufferData first",
                   name);
    }
    name_ = name;
    size_ = size;
    adopted_ = !owned_;
}

void BufferStorage::require_same_size() const {
    if (const std::int64_t now = buffer_parameter(name_, GL_BUFFER_SIZE); now != size_) {
        broken(Rule::resize_while_mapped, fmt::format("buffer {}", name_),
               fmt::format("OpenGL gave it {} bytes, not {}", now, size_));
    }
}

bool BufferStorage::move_to_foreign_memory(const std::function<bool()>& specify) {
    BufferStorage contents(*context_);
    if (filled_) {
        contents.allocate(size_);
        copy_buffer(contents.name_, name_, size_);
    }
    const gl::ErrorScope errors;
    bool moved = false;
    {
        const gl::Bound bound(GL_COPY_WRITE_BUFFER, name_);
        moved = specify() && errors.take() == GL_NO_ERROR;
    }
    foreign_ = moved || is_immutable(name_);
    if (!moved) {
        allocate(size_);
    }
    if (filled_) {
        copy_buffer(name_, contents.name_, size_);
    }
    return moved;
}

void BufferStorage::leave_foreign_memory() {
    BufferStorage own(*context_);
    own.allocate(size_);
    own.filled_ = filled_;
    copy_buffer(own.name_, name_, size_);
    *this = std::move(own);
}

}  // namespace lightwell::share
