#include <sys/mman.h>
#include <unistd.h>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/guards.hpp"
#include "share/back_ends.hpp"
#include "share/route_choice.hpp"
#include "share/settings.hpp"

namespace lightwell::share {
namespace {

std::shared_ptr<void> allocate_pages(std::int64_t bytes) {
    // Mesa's software drivers read a little past a buffer's end.
    const auto length = static_cast<std::size_t>(bytes + sysconf(_SC_PAGESIZE));
    void* pages = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        core::fail(ErrorKind::out_of_memory, "out of memory: cannot allocate {}",
                   core::format_bytes(bytes));
    }
    core::count_allocation();
    return {pages, [length](void* gone) { munmap(gone, length); }};
}

class Pinned final : public Attachment {
public:
    explicit Pinned(BufferStorage& storage)
        : storage_(storage),
          pages_(allocate_pages(storage.size())),
          gate_(make_fence_gate(storage.context())) {
        const bool moved = storage.move_to_foreign_memory([&] {
            glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, storage.name());
            glBufferData(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, storage.size(), pages_.get(),
                         GL_DYNAMIC_COPY);
            glBindBuffer(GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD, 0);
            return true;
        });
        if (!moved) {
            throw Refused("OpenGL did not pin the memory", "do without lasting_memory");
        }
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
            glBufferData(GL_COPY_WRITE_BUFFER, storage_.size(), pages_.get(), GL_DYNAMIC_COPY);
        }
    }

    Gate* gate() override { return gate_.get(); }

    Location enter_compute(const core::Queue& /*queue*/, const Request& /*request*/) override {
        return {static_cast<std::byte*>(pages_.get())};
    }

    [[nodiscard]] std::shared_ptr<const void> memory_owner() const override { return pages_; }

private:
    const BufferStorage& storage_;
    std::shared_ptr<void> pages_;
    std::unique_ptr<Gate> gate_;
};

}  // namespace

AttachmentPtr attach_pinned(BufferStorage& storage) {
    require_enabled(Capability::pinned_memory);
    if (storage.is_foreign() || !epoxy_has_gl_extension("GL_AMD_pinned_memory")) {
        throw Refused("this OpenGL cannot use host memory in place (GL_AMD_pinned_memory)",
                      "map the buffer with a CUDA stream, or do without lasting_memory");
    }
    return std::make_unique<Pinned>(storage);
}

}  // namespace lightwell::share
