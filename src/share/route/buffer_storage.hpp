#pragma once

#include <cstdint>
#include <functional>

#include "gl/object.hpp"

namespace lightwell::share {

class Exportable;

/// Throws `invalid_argument` unless it is positive, and `too_large` past 1 TiB.
void check_buffer_size(std::int64_t bytes);

/// One parameter of a buffer of the current context.
[[nodiscard]] std::int64_t buffer_parameter(GLuint name, GLenum parameter);

/// GL_MAP_READ_BIT and the like; all of them for a buffer that `glBufferData` filled.
[[nodiscard]] GLbitfield storage_flags(GLuint name);

/// Whether its storage allows a persistent mapping.
[[nodiscard]] bool is_persistent(GLuint name);

/// Whether the user has it mapped in the way that leaves OpenGL free to use it.
[[nodiscard]] bool is_mapped_persistently(GLuint name);

/// A GL buffer and its size. The context must be current for all but the destructor.
class BufferStorage {
public:
    explicit BufferStorage(gl::ContextState& context) : context_(&context) {}

    [[nodiscard]] gl::ContextState& context() const { return *context_; }
    [[nodiscard]] GLuint name() const { return name_; }
    [[nodiscard]] std::int64_t size() const { return size_; }
    [[nodiscard]] bool is_adopted() const { return adopted_; }
    /// Whether Lightwell made the GL buffer, and has not deleted it.
    [[nodiscard]] bool is_owned() const { return static_cast<bool>(owned_); }
    /// Whether its memory is compute's, which fixes its size for good.
    [[nodiscard]] bool is_foreign() const { return foreign_; }

    /// That memory, if a descriptor can stand for it.
    [[nodiscard]] std::shared_ptr<Exportable> exportable() const { return exportable_.lock(); }
    void set_exportable(const std::shared_ptr<Exportable>& memory) { exportable_ = memory; }

    /// Gives it storage of OpenGL's own, making the buffer if there is none or it is foreign.
    void allocate(std::int64_t bytes);
    /// Takes the user's buffer as it now is.
    void adopt(GLuint name);
    /// Keeps the name and the contents, while `specify` gives the buffer bound to
    /// GL_COPY_WRITE_BUFFER compute's memory. Returns false if `specify` does or OpenGL refuses,
    /// and then has memory of OpenGL's again.
    [[nodiscard]] bool move_to_foreign_memory(const std::function<bool()>& specify);
    /// Moves the contents back to memory of OpenGL's own, under a new name.
    void leave_foreign_memory();
    /// For the end of a mapping. Throws `resize_while_mapped` if OpenGL has another size for it.
    void require_same_size() const;
    void delete_if_owned() noexcept { owned_ = {}; }

    /// New contents need no keeping until somebody could have written them.
    void mark_filled() { filled_ = true; }

private:
    gl::ContextState* context_;
    gl::Object owned_;
    std::weak_ptr<Exportable> exportable_;
    GLuint name_ = 0;
    std::int64_t size_ = 0;
    bool adopted_ = false;
    bool foreign_ = false;
    bool filled_ = false;
};

/// Copies the first bytes of one GL buffer to another, on the GPU.
void copy_buffer(GLuint to, GLuint from, std::int64_t bytes, std::int64_t to_offset = 0);

/// Copies them to the host, and waits without counting it. OpenGL ES must be able to map the
/// buffer.
void read_buffer(void* to, GLuint from, std::int64_t bytes);

}  // namespace lightwell::share
