// The routes that build on the host's back ends: in place on a CPU device, and staged anywhere.

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/event.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/opencl/memory.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share::cl {
namespace {

constexpr core::Queue host{};

/// Leaves OpenGL's side to an attachment for the CPU.
class ThroughHost : public Attachment {
public:
    explicit ThroughHost(AttachmentPtr inner) : inner_(std::move(inner)) {}

    Gate* gate() final { return inner_->gate(); }
    void leave_gl(const core::Queue& /*queue*/, const Request& request) final {
        inner_->leave_gl(host, request);
    }
    void enter_gl(const Request& request) final { inner_->enter_gl(request); }

protected:
    [[nodiscard]] Attachment& inner() const { return *inner_; }

private:
    AttachmentPtr inner_;
};

/// OpenGL's own memory, whose address may change from one mapping to the next.
class InMapping final : public ThroughHost {
public:
    InMapping(const BufferStorage& storage, const core::Queue& queue)
        : ThroughHost(share::attach_host_mapped(storage)), size_(storage.size()) {
        const Request look{.access = Access::read, .bytes = size_};
        inner().leave_gl(host, look);
        std::byte* data = inner().enter_compute(host, look).data;
        try {
            wrap_at(data, queue);
        } catch (...) {
            inner().enter_gl(look);
            throw;
        }
        inner().enter_gl(look);
    }

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        try {
            wrap_at(inner().enter_compute(host, request).data, queue);
        } catch (const Refused& refused) {
            core::fail(ErrorKind::unavailable, "OpenGL moved the buffer, and {}; {}",
                       refused.what(), refused.remedy());
        }
        return {.buffer = memory_.get()};
    }

    void leave_compute(const core::Queue& queue, const Request& /*request*/) override {
        queue.synchronize();
    }

private:
    void wrap_at(std::byte* data, const core::Queue& queue) {
        if (data != data_) {
            require_host_pointers(queue, data, size_);
            memory_ = wrap(queue, data, size_);
            data_ = data;
        }
    }

    std::int64_t size_;
    std::byte* data_ = nullptr;
    Memory memory_;
};

/// Lightwell's pages, at one address. The inner attachment's gate orders the queue.
class InPages final : public ThroughHost {
public:
    InPages(BufferStorage& storage, const core::Queue& queue)
        : ThroughHost(share::attach_pinned(storage)),
          memory_(std::make_shared<Memory>(
              wrap(queue, inner().enter_compute(host, {}).data, storage.size()))) {
        tie(memory_->get(), inner().memory_owner());
    }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return {.buffer = memory_->get()};
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return memory_; }

private:
    std::shared_ptr<Memory> memory_;
};

/// The inner attachment counts the bytes.
class Staged final : public ThroughHost {
public:
    Staged(const BufferStorage& storage, const core::Queue& queue)
        : ThroughHost(share::attach_staged(storage, host)),
          memory_(std::make_shared<Memory>(allocate(queue, storage.size()))) {}

    Location enter_compute(const core::Queue& queue, const Request& request) override {
        last_use_.order_before(queue);
        on_host_ = inner().enter_compute(host, request).data;
        if (request.access != Access::overwrite) {
            core::count_host_wait();
            write(queue, memory_->get(), on_host_, request.bytes);
        }
        return {.buffer = memory_->get()};
    }

    void leave_compute(const core::Queue& queue, const Request& request) override {
        if (request.access == Access::read) {
            last_use_.record(queue);
        } else {
            core::count_host_wait();
            read(queue, on_host_, memory_->get(), request.bytes);
        }
        inner().leave_compute(host, request);
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return memory_; }

private:
    std::shared_ptr<Memory> memory_;
    std::byte* on_host_ = nullptr;
    core::Event last_use_;
};

}  // namespace

AttachmentPtr attach_host_mapped(const BufferStorage& storage, const core::Queue& queue) {
    return std::make_unique<InMapping>(storage, queue);
}

AttachmentPtr attach_pinned(BufferStorage& storage, const core::Queue& queue) {
    require_enabled(Capability::pinned_memory);
    require_host_pointers(queue, nullptr, storage.size());
    return std::make_unique<InPages>(storage, queue);
}

AttachmentPtr attach_staged(const BufferStorage& storage, const core::Queue& queue) {
    return std::make_unique<Staged>(storage, queue);
}

}  // namespace lightwell::share::cl
