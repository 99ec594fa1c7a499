#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include <lightwell/core/dims.hpp>
#include <lightwell/core/stream.hpp>
#include <lightwell/gl/context.hpp>
#include <lightwell/share/route.hpp>

// A ring of frames from a process that computes to a process that shows them. Either may die at any
// moment: no GPU ever waits for the other process.

namespace lightwell {

namespace share {
class SenderState;
class ReceiverState;
}  // namespace share

/// A slot of a `RingSender` to fill. Destroyed before `send`, it sends nothing.
class [[nodiscard]] OutgoingFrame {
public:
    OutgoingFrame() = default;
    ~OutgoingFrame();
    OutgoingFrame(OutgoingFrame&&) noexcept = default;
    OutgoingFrame& operator=(OutgoingFrame&& other) noexcept;

    /// False if there was no free slot, or it was sent. The other functions throw then.
    explicit operator bool() const { return ring_ != nullptr; }

    /// The ring's `size()` bytes, on its device. They hold some earlier frame.
    [[nodiscard]] void* data() const;

    /// The viewer gets it once the work queued so far on the stream is done. It does not wait.
    /// Returns the frame's number, which counts from 0. `shape` only travels with the frame.
    std::uint64_t send(const Dims& shape = {});

private:
    friend class RingSender;
    [[nodiscard]] share::SenderState& ring() const;

    std::shared_ptr<share::SenderState> ring_;
    int slot_ = 0;
};

/// The computing side. It needs no OpenGL, and any thread may use it. Copies name the same ring;
/// the last one delivers what was sent, and removes the socket.
class RingSender {
public:
    /// Allocates 2 to 16 slots on the CPU or a CUDA device, and listens on a Unix socket that only
    /// this user can open, for one viewer at a time. It replaces the socket of a sender that died,
    /// and throws `io` if anything else has that path.
    [[nodiscard]] static RingSender listen(const std::filesystem::path& socket, std::int64_t bytes,
                                           Device device, int slots = 3);

    /// A free slot, for work on the stream; an empty frame if none is free within the timeout.
    /// With no viewer, the newest frame is kept for the next one and the others are reused.
    OutgoingFrame acquire(Stream stream, std::chrono::duration<double> timeout = {}) const;

    [[nodiscard]] bool has_viewer() const;
    /// Of a slot, in bytes.
    [[nodiscard]] std::int64_t size() const;

private:
    RingSender() = default;
    [[nodiscard]] share::SenderState& state() const;

    std::shared_ptr<share::SenderState> state_;
};

/// OpenGL may read it until its receiver gives another frame, or goes.
struct ReceivedFrame {
    /// A GL buffer that starts with the frame. The name differs from frame to frame.
    std::uint32_t gl_name = 0;
    std::int64_t size = 0;
    Dims shape{};
    std::uint64_t number = 0;
};

struct ReceiverOptions {
    /// How long to keep trying while there is no sender, or it has another viewer.
    std::chrono::duration<double> timeout{};
    /// Throws `unavailable` rather than take `staged`. LIGHTWELL_STRICT=1 does so everywhere.
    bool strict = false;
};

/// The showing side. Use it on any thread where a context of its share group is current; it may be
/// destroyed anywhere. Copies name the same connection.
class RingReceiver {
public:
    /// Throws `unavailable` if no sender takes it, and `invalid_argument` for a sender whose layout
    /// does not fit its descriptors.
    [[nodiscard]] static RingReceiver connect(const gl::Context& context,
                                              const std::filesystem::path& socket,
                                              const ReceiverOptions& options = {});

    /// The oldest frame not yet taken. Nothing if none comes within the timeout or the sender is
    /// gone; the frame taken last stays readable then.
    [[nodiscard]] std::optional<ReceivedFrame> take_next(
        std::chrono::duration<double> timeout = {}) const;
    /// As `take_next`, but skips to the newest.
    [[nodiscard]] std::optional<ReceivedFrame> take_latest(
        std::chrono::duration<double> timeout = {}) const;

    /// False once a take has found the sender gone, and no frame is left.
    [[nodiscard]] bool is_connected() const;

    /// `imported` or `host_mapped`; `staged` where OpenGL cannot address the sender's memory.
    [[nodiscard]] Route route() const;

private:
    RingReceiver() = default;
    [[nodiscard]] share::ReceiverState& state() const;

    std::shared_ptr<share::ReceiverState> state_;
};

}  // namespace lightwell
