// A buffer that Lightwell created moves to memory that can be exported, and stays there.

#include "share/export/exported_memory.hpp"
#include "share/export/gl_sync.hpp"
#include "share/export/platform.hpp"
#include "share/memory/exportable.hpp"
#include "share/object/buffer_object.hpp"

namespace lightwell::share {
namespace {

/// The object that owns the GL buffer, of all the handles that stand for it.
BufferObject* owner_of(gl::ContextState& context, GLuint name) {
    return static_cast<BufferObject*>(context.find_resource([&](gl::ContextResource& resource) {
        const auto* buffer = dynamic_cast<BufferObject*>(&resource);
        return buffer != nullptr && buffer->gl_name() == name && buffer->storage().is_owned();
    }));
}

class InPlace final : public ExportedMemory {
public:
    InPlace(gl::ContextState& context, const ExportedObject& object,
            const std::shared_ptr<Exportable>& memory, const ExportOptions& options)
        : context_(context), buffer_(object.buffer), memory_(memory), cache_(context) {
        layout = object.layout;
        layout.kind = options.kind.value_or(memory->kind());
        layout.allocation_size = memory->size();
        descriptor = memory->descriptor(layout.kind);
    }

    [[nodiscard]] GLuint gl_buffer() const override { return buffer_; }

    [[nodiscard]] bool is_intact() const override {
        BufferObject* owner = owner_of(context_, buffer_);
        if (owner != nullptr) {
            owner->settle();
        }
        const std::shared_ptr<Exportable> memory = memory_.lock();
        return owner != nullptr && memory != nullptr && owner->storage().exportable() == memory;
    }

    void update_gl() override { cache_.forget(buffer_, layout.offset); }

private:
    gl::ContextState& context_;
    GLuint buffer_;
    std::weak_ptr<Exportable> memory_;
    ReadCache cache_;
};

}  // namespace

std::unique_ptr<ExportedMemory> export_in_place(gl::ContextState& context,
                                                const ExportedObject& object,
                                                const ExportOptions& options) {
    constexpr const char* remedy = "allow a shadow";
    BufferObject* owner = object.buffer != 0 ? owner_of(context, object.buffer) : nullptr;
    if (owner == nullptr) {
        throw Refused(
            "OpenGL allocated it, and this driver exports none of its own memory",
            object.buffer != 0 ? "allow a shadow, or let Lightwell create the buffer" : remedy);
    }
    const core::Queue queue = home_queue(context);
    if (!queue.is_cuda()) {
        glFinish();  // The pages may be about to move into a memfd.
    }
    std::shared_ptr<Exportable> memory;
    try {
        memory = owner->make_exportable(queue);
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::unavailable) {
            throw;
        }
        throw Refused(error.what(), remedy);
    }
    if (memory == nullptr || owner->gl_name() != object.buffer) {
        throw Refused("it belongs to a ring, or its route keeps it out of exportable memory",
                      remedy);
    }
    return std::make_unique<InPlace>(context, object, memory, options);
}

}  // namespace lightwell::share
