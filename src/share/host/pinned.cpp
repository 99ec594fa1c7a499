#include "core/counting.hpp"
#include "gl/guards.hpp"
#include "share/memory/exportable.hpp"
#include "share/route/back_ends.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell::share {
namespace {

class Pinned final : public Attachment {
public:
    explicit Pinned(BufferStorage& storage)
        : storage_(storage),
          pages_(allocate_host_pages(storage.size())),
          gate_(make_fence_gate(storage.context())) {
        const bool moved = storage.move_to_foreign_memory([&] {
            glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, storage.name());
            glBufferData(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, storage.size(), pages_->data(),
                         GL_DYNAMIC_COPY);
            glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, 0);
            return true;
        });
        if (!moved) {
            throw Refused("OpenGL did not pin the memory", "do without lasting_memory");
        }
        storage.set_exportable(pages_);
    }

    ~Pinned() override {
        // A vertex array of the user's may keep the buffer alive, so it gets a copy of the pages.
        if (storage_.context().is_current() && glIsBuffer(storage_.name()) == GL_TRUE) {
            const gl::ErrorScope errors;
            const gl::Bound bound(GL_COPY_WRITE_BUFFER, storage_.name());
            core::count_host_wait();
            glFinish();
            // At the same size, Mesa would keep the storage.
            glBufferData(GL_COPY_WRITE_BUFFER, 0, nullptr, GL_DYNAMIC_COPY);
            glBufferData(GL_COPY_WRITE_BUFFER, storage_.size(), pages_->data(), GL_DYNAMIC_COPY);
        }
    }

    Gate* gate() override { return gate_.get(); }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return {pages_->data()};
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return pages_; }

private:
    const BufferStorage& storage_;
    std::shared_ptr<Exportable> pages_;
    std::unique_ptr<Gate> gate_;
};

/// A second way to pages that another attachment has pinned.
class AlsoPinned final : public Attachment {
public:
    explicit AlsoPinned(const BufferStorage& storage)
        : pages_(storage.exportable()), gate_(make_fence_gate(storage.context())) {}

    Gate* gate() override { return gate_.get(); }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return {pages_->data()};
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return pages_; }

private:
    std::shared_ptr<Exportable> pages_;
    std::unique_ptr<Gate> gate_;
};

}  // namespace

AttachmentPtr attach_pinned(BufferStorage& storage) {
    require_enabled(Capability::pinned_memory);
    if (const auto pages = storage.exportable(); pages && pages->kind() == DescriptorKind::memfd) {
        return std::make_unique<AlsoPinned>(storage);
    }
    if (storage.is_foreign() || !epoxy_has_gl_extension("GL_AMD_pinned_memory")) {
        throw Refused("this OpenGL cannot use host memory in place (GL_AMD_pinned_memory)",
                      "map the buffer with a CUDA stream, or do without lasting_memory");
    }
    return std::make_unique<Pinned>(storage);
}

}  // namespace lightwell::share
