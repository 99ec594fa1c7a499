#include "share/object/shared_object.hpp"

#include <algorithm>
#include <array>
#include <exception>

#include "core/errors.hpp"
#include "share/object/handoff.hpp"

namespace lightwell::share {

bool is_mapped_in(gl::ContextState& context, gl::ObjectName object) {
    const gl::Turn turn = context.take_turn();
    return std::ranges::count(context.mapped_objects(), object) > 0;
}

SharedObject::SharedObject(gl::ContextState& context, const ShareOptions& options)
    : context_(context), options_(options), last_work_(context) {
    note_gl_work();
}

const RouteReport& SharedObject::report() const {
    return latest_.load()->report;
}

void SharedObject::require_open() const {
    if (context_.is_closed() || closed_) {
        broken(Rule::object_closed, label());
    }
}

gl::Turn SharedObject::enter() const {
    if (!context_.is_current()) {
        const gl::Turn turn = context_.take_turn();
        not_current(context_, label());
    }
    gl::Turn turn = context_.enter();
    require_open();
    follow_gl_work();
    return turn;
}

gl::Turn SharedObject::enter_unmapped(Rule rule) const {
    gl::Turn turn = enter();
    if (is_mapped_in(context_, identity())) {
        broken(rule, label());
    }
    return turn;
}

void SharedObject::follow_gl_work() const {
    // A driver maps a buffer for the CPU without waiting for what another context does to it.
    const bool is_on_host =
        std::ranges::any_of(std::array{&host_, &cuda_, &opencl_}, [](auto* link) {
            return link->report.route == Route::host_mapped || link->report.route == Route::staged;
        });
    last_work_.follow(is_on_host ? gl::LastWork::Waiter::host : gl::LastWork::Waiter::gpu);
}

void SharedObject::settle() {
    if (!unsettled_) {
        return;
    }
    const gl::Turn turn = enter();
    if (unsettled_) {
        if (!exists_in_gl()) {
            broken(Rule::object_deleted, label());
        }
        reread();
        unsettled_ = false;
        note_gl_work();
    }
}

core::Queue SharedObject::resolve(Stream stream) const {
    const gl::Turn turn = context_.take_turn();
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
    const gl::Turn turn = context_.take_turn();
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
        last_work_.follow(gl::LastWork::Waiter::host);
        link = attach(queue);
        note_gl_work();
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
    Attachment* attachment = latest_.load()->attachment.get();
    return attachment != nullptr && !lost_ ? attachment->gate() : nullptr;
}

void SharedObject::detach() noexcept {
    opencl_ = {};
    opencl_queue_ = {};
    cuda_ = {};
    host_ = {};
    lost_ = false;
}

std::uint64_t SharedObject::new_ticket() {
    static std::atomic<std::uint64_t> tickets;
    return ++tickets;
}

void SharedObject::hand_out(std::uint64_t ticket) {
    exceptions_at_map_ = std::uncaught_exceptions();
    mapped_ = true;
    ticket_ = ticket;
}

void SharedObject::begin_mapping(const Use& use) {
    use_ = use;
    opencl_queue_.hold(use.queue);
    hand_out(new_ticket());
}

void SharedObject::end_mapping() noexcept {
    ticket_ = 0;
    mapped_ = false;
}

bool SharedObject::is_unwinding() const {
    return std::uncaught_exceptions() > exceptions_at_map_;
}

void SharedObject::unmap() {
    SharedObject* self = this;
    Handoff::unmap({&self, 1});
}

void SharedObject::abandon() noexcept {
    SharedObject* self = this;
    Handoff::abandon({&self, 1});
}

void SharedObject::refresh() {
    const gl::Turn turn = enter_unmapped(Rule::resize_while_mapped);
    detach();
    unsettled_ = true;
}

void SharedObject::close() {
    const gl::Turn turn = context_.take_turn();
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
        abandon();
    }
    core::warn_on_failure([&] { follow_gl_work(); });
    detach();
    delete_storage();
    last_work_.forget();
    closed_ = true;
}

}  // namespace lightwell::share
