#include <lightwell/share/buffer.hpp>

#include "core/errors.hpp"
#include "share/object/buffer_object.hpp"
#include "share/object/handles.hpp"

namespace lightwell {
namespace {

share::BufferObject& object_of(const Buffer& buffer) {
    return static_cast<share::BufferObject&>(*share::Handles::object(buffer));
}

std::shared_ptr<share::SharedObject> admit(share::BufferStorage storage,
                                           const ShareOptions& options) {
    gl::ContextState& context = storage.context();
    storage.mark_filled();
    return context.admit(std::make_unique<share::BufferObject>(
        std::move(storage), options,
        options.lasting_memory ? share::BufferRole::lasting : share::BufferRole::plain));
}

}  // namespace

Buffer Buffer::create(const gl::Context& context, std::int64_t bytes, const ShareOptions& options) {
    share::check_buffer_size(bytes);
    share::BufferStorage storage(share::current_state(context, "a new buffer"));
    storage.allocate(bytes);
    return Buffer(admit(std::move(storage), options));
}

Buffer Buffer::adopt(const gl::Context& context, std::uint32_t gl_name,
                     const ShareOptions& options) {
    if (options.lasting_memory) {
        core::fail(ErrorKind::invalid_argument,
                   "buffer {} cannot have lasting memory, as it is adopted; use Buffer::create",
                   gl_name);
    }
    share::BufferStorage storage(share::current_state(context, fmt::format("buffer {}", gl_name)));
    storage.adopt(gl_name);
    return Buffer(admit(std::move(storage), options));
}

std::int64_t Buffer::size() const {
    const gl::Turn turn = object().context().take_turn();
    object().settle();
    return object_of(*this).size();
}

Mapping Buffer::map(Stream stream, Access access) const {
    return share::map(*this, object().resolve(stream), access);
}

void Buffer::resize(std::int64_t bytes) const {
    const gl::Turn turn = object().context().take_turn();
    object_of(*this).resize(bytes);
    object().note_gl_work();
}

Mapping share::map(const Buffer& buffer, const core::Queue& queue, Access access) {
    const gl::Turn turn = object_of(buffer).context().take_turn();
    Mapping mapping;
    Handles::map(mapping, Handles::object(buffer), object_of(buffer).request(access), queue);
    return mapping;
}

}  // namespace lightwell
