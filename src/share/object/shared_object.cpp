#include "share/object/shared_object.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "share/object/handoff.hpp"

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
    return cuda_.attachment != nullptr ? core::Queue::of_any(stream, cuda_.queue.device)
                                       : share::resolve(context_, stream);
}

const Link& SharedObject::link_for(const core::Queue& queue) const {
    return queue.is_cuda() ? cuda_ : queue.is_opencl() ? opencl_ : host_;
}

bool SharedObject::can_serve(const core::Queue& queue) const {
    const Link& link = link_for(queue);
    return link.attachment == nullptr ||
           (queue.device == link.queue.device && queue.shares_memory_with(link.queue));
}

bool SharedObject::is_registered() const {
    return cuda_.report.route == Route::registered || opencl_.report.route == Route::registered;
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
    Link& link = const_cast<Link&>(link_for(queue));  // NOLINT(*-const-cast)
    if (!can_serve(queue)) {
        if (queue.device == link.queue.device) {
            broken(queue.is_cuda() ? Rule::wrong_cuda_context : Rule::wrong_opencl_context,
                   label());
        }
        broken(Rule::wrong_device, label(),
               fmt::format("{}, not {}", to_string(link.queue.device), to_string(queue.device)));
    }
    if (link.attachment == nullptr) {
        link = attach(queue);
        for (Link* other : {&host_, &cuda_, &opencl_}) {
            if (link.report.route == Route::imported && other->report.route != Route::imported) {
                *other = {};  // It may be attached to storage that the import has replaced.
            }
        }
    }
    latest_ = &link;
    return link;
}

Gate* SharedObject::gate() const {
    return latest_->attachment != nullptr && !lost_ ? latest_->attachment->gate() : nullptr;
}

void SharedObject::detach() noexcept {
    opencl_ = {};
    opencl_queue_ = {};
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
