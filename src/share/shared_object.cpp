#include "share/shared_object.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "share/handoff.hpp"

namespace lightwell::share {

bool is_mapped_in(gl::ContextState& context, gl::ObjectName object) {
    return std::ranges::count(context.mapped_objects(), object) > 0;
}

const RouteReport& SharedObject::report() const {
    return latest_->report;
}

void SharedObject::require_open() const {
    if (context_.is_closed() || closed_) {
        broken(Rule::object_closed, label());
    }
}

void SharedObject::enter() const {
    if (!context_.is_current()) {
        not_current(context_, label());
    }
    context_.catch_up();
    require_open();
}

void SharedObject::enter_unmapped(Rule rule) const {
    enter();
    if (is_mapped_in(context_, identity())) {
        broken(rule, label());
    }
}

void SharedObject::settle() {
    if (unsettled_) {
        enter();
        if (!exists_in_gl()) {
            broken(Rule::object_deleted, label());
        }
        reread();
        unsettled_ = false;
    }
}

core::Queue SharedObject::resolve(Stream stream) const {
    if (stream.kind() == DeviceKind::cpu) {
        return {};
    }
    std::optional<Device> device;
    if (cuda_.attachment != nullptr) {
        device = cuda_.queue.device;
    } else if (context_.facts().uuid) {
        device = gl::cuda_device_with(*context_.facts().uuid);
    }
    return core::Queue::of(stream, device.value_or(Device::cuda()));
}

bool SharedObject::can_serve(const core::Queue& queue) const {
    return !queue.is_cuda() || cuda_.attachment == nullptr ||
           (queue.device == cuda_.queue.device && queue.context == cuda_.queue.context);
}

Link& SharedObject::link_to(const core::Queue& queue) {
    if (lost_) {
        broken(Rule::object_lost, label());
    }
    settle();
    if (!exists_in_gl()) {
        broken(Rule::object_deleted, label());
    }
    verify();
    if (!can_serve(queue)) {
        if (queue.device == cuda_.queue.device) {
            broken(Rule::wrong_cuda_context, label());
        }
        broken(Rule::wrong_device, label(),
               fmt::format("{}, not {}", to_string(cuda_.queue.device), to_string(queue.device)));
    }
    Link& link = queue.is_cuda() ? cuda_ : host_;
    if (link.attachment == nullptr) {
        link = attach(queue);
        if (link.report.route == Route::imported) {
            host_ = {};  // It was attached to the storage that the import has replaced.
        }
    }
    latest_ = &link;
    return link;
}

Gate* SharedObject::gate() const {
    return latest_->attachment != nullptr && !lost_ ? latest_->attachment->gate() : nullptr;
}

void SharedObject::detach() noexcept {
    cuda_ = {};
    host_ = {};
    lost_ = false;
}

void SharedObject::refresh() {
    enter_unmapped(Rule::resize_while_mapped);
    detach();
    unsettled_ = true;
}

void SharedObject::close() {
    if (!closed_ && !context_.is_closed()) {
        enter_unmapped(Rule::close_while_mapped);
        evict();
    }
}

void SharedObject::require_idle() const {
    if (mapped_) {
        broken(Rule::close_while_mapped, label());
    }
}

void SharedObject::evict() noexcept {
    if (mapped_) {
        SharedObject* self = this;
        Handoff::abandon({&self, 1});
    }
    detach();
    delete_storage();
    closed_ = true;
}

}  // namespace lightwell::share
