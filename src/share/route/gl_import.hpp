#pragma once

#include <cstdint>

#include "share/memory/exportable.hpp"
#include "share/route/back_ends.hpp"

namespace lightwell::share {

/// A few bytes that compute writes at the start of its memory, to prove that OpenGL's buffer really
/// is that memory.
struct Witness {
    explicit Witness(const BufferStorage& storage);

    std::uint32_t value;
    std::int64_t size;
};

/// Throws `Refused` unless OpenGL can import memory, and is allowed to. A buffer whose memory is
/// foreign already passes if a GPU can import that too.
void require_gl_import(const BufferStorage& storage);

/// OpenGL's side of the `imported` route, for CUDA and OpenCL alike. Its end waits for compute, so
/// it must go before compute's memory does.
class GlImport {
public:
    GlImport(BufferStorage& storage, const core::Queue& queue, Ordering ordering);
    GlImport(const GlImport&) = delete;
    GlImport& operator=(const GlImport&) = delete;

    /// Moves the buffer and its contents to `memory`, which holds the witness. Throws `Refused`,
    /// and leaves the buffer with memory of OpenGL's.
    void move_to(Exportable& memory, const Witness& witness);

    [[nodiscard]] Gate* gate() const { return gate_.get(); }
    /// Call it for each mapping.
    void note(Access access) { is_written_ = is_written_ || access != Access::read; }

private:
    void announce_writes();

    BufferStorage& storage_;
    BufferStorage scratch_;
    bool is_written_ = false;
    gl::Object in_gl_;
    std::unique_ptr<Gate> gate_;
};

}  // namespace lightwell::share
