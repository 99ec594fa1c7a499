#pragma once

#include "share/object/ring_buffer.hpp"
#include "share/object/ring_stand_in.hpp"

namespace lightwell::share {

/// What a thread with no context maps of a ring's slot: the slot's buffer if that is ready, and
/// else a stand-in. It calls no OpenGL.
class RingInlet final : public SharedObject {
public:
    RingInlet(const gl::Context& context, std::shared_ptr<RingLedger> ledger, int slot);

    /// Maps it for a frame. `buffer` may be null.
    void open(const std::shared_ptr<RingBuffer>& buffer, std::int64_t bytes,
              const core::Queue& queue, const RingQueue& own_queue);

    /// The stand-in, if the slot's frame is in it. The caller is then to deliver or drop that
    /// frame.
    [[nodiscard]] RingStandIn* take_undelivered();

    /// Frees a stand-in that many frames have done without. That waits for the device.
    void tidy();

    void unmap() override;
    void abandon() noexcept override;

    [[nodiscard]] std::string label() const override { return "the ring's slot"; }
    [[nodiscard]] bool is_in_gl() const override { return false; }
    [[nodiscard]] std::uint32_t gl_name() const override { return 0; }
    [[nodiscard]] gl::ObjectName identity() const override { return {}; }

private:
    void finish(bool finished);

    void verify() const override {}
    [[nodiscard]] bool exists_in_gl() const override { return false; }
    void reread() override {}
    [[nodiscard]] Link attach(const core::Queue& /*queue*/) override { return {}; }
    void delete_storage() noexcept override {}

    const gl::Context keeps_group_;
    const std::shared_ptr<RingLedger> ledger_;
    const int slot_;
    /// Set while it is mapped, unless the stand-in is.
    std::shared_ptr<RingBuffer> borrowed_;
    std::unique_ptr<RingStandIn> stand_in_;
    bool is_undelivered_ = false;
    std::int64_t frames_without_stand_in_ = 0;
    /// It grows each time, so that a ring which needs the stand-in now and then comes to keep it.
    std::int64_t frames_until_tidy_ = 4;
};

}  // namespace lightwell::share
