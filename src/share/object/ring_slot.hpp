#pragma once

#include <atomic>

#include "core/errors.hpp"
#include "share/object/buffer_object.hpp"

namespace lightwell::share {

/// A buffer of a ring, and the frame in it.
class RingSlot final : public BufferObject {
public:
    struct Frame {
        std::uint64_t number = 0;
        std::int64_t bytes = 0;
        Dims shape{};
        bool is_waiting = false;  ///< Published, and neither taken nor dropped.
    };

    using BufferObject::BufferObject;

    [[nodiscard]] std::string label() const override {
        return fmt::format("the ring's buffer {}", gl_name());
    }

    [[nodiscard]] bool is_free() const { return !is_mapped() && readers == 0 && !frame.is_waiting; }

    /// OpenGL's two halves of the handoff.
    void offer() const { act(Gate::offer); }
    void resume() const { act(Gate::resume); }

    Frame frame;
    DeviceKind made_for = DeviceKind::cpu;
    /// How many `RingFrame`s hold it. They may be destroyed on any thread.
    std::atomic<int> readers = 0;

private:
    void act(void (*half)(Gate::Group)) const {
        if (Gate* only = gate()) {
            half({&only, 1});
        }
    }

    [[nodiscard]] bool resumes_later() const override { return true; }

    void on_unmapped(bool finished) noexcept override { frame.is_waiting = finished; }
};

}  // namespace lightwell::share
