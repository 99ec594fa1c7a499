#pragma once

#include <cstdint>

#include <lightwell/share/shared.hpp>

namespace lightwell {

/// An OpenGL buffer that CUDA, OpenCL or the CPU can map.
class Buffer : public Shared {
public:
    /// The contents start out undefined. Throws `out_of_memory`, or `too_large` past 1 TiB.
    [[nodiscard]] static Buffer create(const gl::Context& context, std::int64_t bytes,
                                       const ShareOptions& options = {});

    /// Shares a buffer that stays yours. It must have storage, and may be mapped persistently.
    [[nodiscard]] static Buffer adopt(const gl::Context& context, std::uint32_t gl_name,
                                      const ShareOptions& options = {});

    /// In bytes.
    [[nodiscard]] std::int64_t size() const;

    /// Puts earlier OpenGL work before later work on the stream. On the `imported` route, and on
    /// CUDA's `registered`, the calling thread does not wait.
    Mapping map(Stream stream, Access access) const;

    /// Gives it new storage, with undefined contents. The GL name stays, unless the memory was
    /// `imported` or lasting.
    void resize(std::int64_t bytes) const;

private:
    using Shared::Shared;
};

}  // namespace lightwell
