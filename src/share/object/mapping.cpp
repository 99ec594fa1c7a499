#include <lightwell/share/mapping.hpp>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "share/object/handles.hpp"
#include "share/object/handoff.hpp"

namespace lightwell {

void share::Handles::point(Mapped& mapped, std::shared_ptr<SharedObject> object) {
    mapped.ticket_ = object->ticket();
    mapped.object_ = std::move(object);
}

void share::Handles::map(Mapped& mapped, std::shared_ptr<SharedObject> object,
                         const Request& request, const core::Queue& queue) {
    SharedObject* only = object.get();
    Handoff::map({&only, 1}, {&request, 1}, queue);
    point(mapped, std::move(object));
}

bool Mapped::is_mapped() const noexcept {
    return object_ != nullptr && object_->ticket() == ticket_ && !object_->context().is_closed();
}

share::SharedObject& Mapped::object() const {
    if (object_ == nullptr) {
        share::broken(Rule::use_after_unmap, "an empty or moved-from mapping");
    }
    if (!is_mapped()) {
        object_->require_open();
        share::broken(Rule::use_after_unmap, object_->label());
    }
    return *object_;
}

Access Mapped::access() const {
    return object().use().request.access;
}

Device Mapped::device() const {
    return object().use().queue.device;
}

Stream Mapped::stream() const {
    return object().use().queue.stream();
}

void Mapped::unmap_now() {
    object().unmap();
}

void Mapped::unmap_quietly() noexcept {
    if (is_mapped()) {
        object_->abandon();
    }
}

std::int64_t MappedBuffer::size() const {
    return object().use().request.bytes;
}

_cl_mem* MappedBuffer::opencl_buffer() const {
    const share::Use& use = object().use();
    if (!use.queue.is_opencl()) {
        core::fail(ErrorKind::invalid_argument,
                   "{} is mapped for {}, so it has an address and no OpenCL buffer",
                   object().label(), to_string(use.queue.device));
    }
    return use.location.buffer;
}

void* MappedBuffer::data() const {
    return address(0, 1, 1, 0, true);
}

const void* MappedBuffer::const_data() const {
    return address(0, 1, 1, 0, false);
}

MutableArrayView MappedBuffer::array(DType dtype, const Dims& shape, std::int64_t offset) const {
    const auto element = static_cast<std::size_t>(size_of(dtype));
    return {address(core::element_count(shape), element, element, offset, true), dtype, shape,
            core::contiguous_strides(dtype, shape), stream()};
}

ArrayView MappedBuffer::const_array(DType dtype, const Dims& shape, std::int64_t offset) const {
    const auto element = static_cast<std::size_t>(size_of(dtype));
    return {address(core::element_count(shape), element, element, offset, false), dtype, shape,
            core::contiguous_strides(dtype, shape), stream()};
}

std::shared_ptr<const void> MappedBuffer::memory_owner() const {
    return object().use().attachment->memory_owner();
}

void* MappedBuffer::address(std::int64_t count, std::size_t size, std::size_t alignment,
                            std::int64_t offset, bool writes) const {
    const share::Use& use = object().use();
    if (writes && use.request.access == Access::read) {
        share::broken(Rule::write_through_read_mapping, object().label());
    }
    if (count < 0 || offset < 0 || offset % static_cast<std::int64_t>(alignment) != 0) {
        core::fail(ErrorKind::invalid_argument,
                   "a view of {} cannot have {} elements at byte {}: neither may be negative, and "
                   "the offset must be a multiple of {}",
                   object().label(), count, offset, alignment);
    }
    const std::int64_t bytes = use.request.bytes;
    if (offset > bytes || count > (bytes - offset) / static_cast<std::int64_t>(size)) {
        share::broken(Rule::view_too_large, object().label(),
                      fmt::format("{} bytes, for {} elements of {} bytes at byte {}", bytes, count,
                                  size, offset));
    }
    if (use.queue.is_opencl()) {
        core::fail(ErrorKind::invalid_argument,
                   "{} is mapped for OpenCL, whose buffers have no address; use opencl_buffer()",
                   object().label());
    }
    return use.location.data + offset;
}

}  // namespace lightwell
