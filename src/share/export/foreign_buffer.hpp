#pragma once

#include <optional>

#include <lightwell/share/descriptor.hpp>

#include "gl/object.hpp"
#include "share/memory/system.hpp"

namespace lightwell::share {

/// A GL buffer on the memory behind a descriptor, from its first byte to the end of the object.
class ForeignBuffer {
public:
    /// The layout is checked already, and the descriptor stays the caller's. Throws `Refused`.
    ForeignBuffer(gl::ContextState& context, int descriptor, const MemoryLayout& layout);
    ~ForeignBuffer();
    ForeignBuffer(const ForeignBuffer&) = delete;
    ForeignBuffer& operator=(const ForeignBuffer&) = delete;

    [[nodiscard]] GLuint name() const { return buffer_.name(); }

private:
    void pin(int descriptor, std::int64_t bytes);
    void import(int descriptor, const MemoryLayout& layout);

    gl::ContextState& context_;
    std::optional<Pages> pages_;
    gl::Object memory_;
    gl::Object buffer_;
};

}  // namespace lightwell::share
