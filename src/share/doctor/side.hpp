#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <lightwell/share/buffer.hpp>
#include <lightwell/share/texture.hpp>

#include "core/queue.hpp"

namespace lightwell::share {

/// Compute's side of the doctor's trials: some memory of its own, and copies that do not wait.
class ComputeSide {
public:
    using Bytes = std::vector<std::uint8_t>;

    ComputeSide() = default;
    virtual ~ComputeSide() = default;
    ComputeSide(const ComputeSide&) = delete;
    ComputeSide& operator=(const ComputeSide&) = delete;

    [[nodiscard]] virtual const core::Queue& queue() const = 0;

    // Between the host and the start of its memory. These two wait.
    virtual void upload(const Bytes& bytes) = 0;
    virtual void download(Bytes& bytes) = 0;

    virtual void send(const MappedBuffer& to, std::int64_t from_offset) = 0;
    virtual void receive(const MappedBuffer& from) = 0;
    // Of RGBA8 texels.
    virtual void send(const Texture& to) = 0;
    virtual void receive(const Texture& from) = 0;

    /// As `download`, the way that a figure gets the memory. Only OpenCL has such a way.
    virtual RouteReport download_by_bridge(Bytes& /*bytes*/) { return {}; }
};

/// In a context of its own, which shares with OpenGL's if it can.
[[nodiscard]] std::unique_ptr<ComputeSide> make_opencl_side(const gl::Context& context,
                                                            Device device, std::int64_t bytes);

}  // namespace lightwell::share
