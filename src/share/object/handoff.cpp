#include "share/object/handoff.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <vector>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"

namespace lightwell::share {
namespace {

/// Calls `action(group)` for each group of like gates, the same way every time.
template <class Action>
void for_each_group(Handoff::Objects objects, const Action& action) {
    std::array<Gate*, max_batch_size> gates;
    Gate** end = gates.data();
    for (const SharedObject* object : objects) {
        if (Gate* gate = object->use().attachment->gate()) {
            *end++ = gate;
        }
    }
    for (Gate** begin = gates.data(); begin != end;) {
        const Gate& first = **begin;
        Gate** rest =
            std::partition(begin + 1, end, [&](const Gate* gate) { return first.is_like(*gate); });
        action(Gate::Group(begin, rest));
        begin = rest;
    }
}

/// Runs every step of a way back even if some fail, so that as little as possible is left held.
class Steps {
public:
    template <class Step>
    void run(const Step& step) noexcept {
        try {
            step();
        } catch (...) {
            failure_ = failure_ ? failure_ : std::current_exception();
        }
    }

    [[nodiscard]] const std::exception_ptr& failure() const { return failure_; }

private:
    std::exception_ptr failure_;
};

}  // namespace

void Handoff::map(Objects objects, std::span<const Request> requests, const core::Queue& queue) {
    const core::TraceRange range("map");
    const gl::Turn turn = objects.front()->enter();
    gl::ContextState& context = objects.front()->context_;
    std::size_t claimed = 0;
    try {
        for (; claimed < objects.size(); ++claimed) {
            claim(*objects[claimed], context, requests[claimed], queue);
        }
        cross(objects, queue);
    } catch (...) {
        for (const SharedObject* object : objects.first(claimed)) {
            std::erase(context.mapped_objects(), object->use_.object);
        }
        throw;
    }
    const std::uint64_t ticket = SharedObject::new_ticket();
    for (SharedObject* object : objects) {
        object->hand_out(ticket);
    }
    core::count_handoff();
}

void Handoff::claim(SharedObject& object, gl::ContextState& context, const Request& request,
                    const core::Queue& queue) {
    if (&object.context_ != &context) {
        broken(Rule::wrong_gl_context, object.label());
    }
    object.require_open();
    if (is_mapped_in(context, object.identity())) {
        broken(Rule::already_mapped, object.label(),
               object.mapped_ ? "" : "through another handle");
    }
    if (request.access > Access::overwrite) {
        core::fail(ErrorKind::invalid_argument, "{} is not an Access",
                   static_cast<int>(request.access));
    }
    object.follow_gl_work();
    object.use_ = {object.link_to(queue).attachment.get(), queue, request, {}, object.identity()};
    object.opencl_queue_.hold(queue);
    context.mapped_objects().push_back(object.use_.object);
}

void Handoff::cross(Objects objects, const core::Queue& queue) {
    std::size_t left = 0;
    int groups_offered = 0;
    int groups_acquired = 0;
    try {
        for (; left < objects.size(); ++left) {
            const Use& use = objects[left]->use_;
            use.attachment->leave_gl(queue, use.request);
        }
        for_each_group(objects, [&](Gate::Group group) {
            ++groups_offered;
            Gate::acquire(group, queue);
            ++groups_acquired;
        });
        for (SharedObject* object : objects) {
            Use& use = object->use_;
            use.location = use.attachment->enter_compute(queue, use.request);
        }
    } catch (...) {
        const bool stuck_half_way = groups_offered != groups_acquired;
        Steps undo;
        for_each_group(objects, [&](Gate::Group group) {
            if (groups_acquired-- > 0) {
                undo.run([&] { Gate::release(group, queue); });
                undo.run([&] { Gate::resume(group); });
            }
        });
        for (SharedObject* object : objects.first(left)) {
            object->use_.request.access = Access::read;
            undo.run([&] { object->use_.attachment->enter_gl(object->use_.request); });
        }
        for (SharedObject* object : objects) {
            // OpenGL's signal cannot be taken back, and would let the next map start too early.
            const bool signalled = stuck_half_way && object->report().route != Route::registered;
            object->lost_ = undo.failure() || (signalled && object->gate() != nullptr);
        }
        throw;
    }
}

void Handoff::cross_back(Objects objects, bool finished) {
    const core::TraceRange range("unmap");
    const core::Queue& queue = objects.front()->use_.queue;
    const SharedObject* deleted = nullptr;
    Steps steps;
    for (const SharedObject* object : objects) {
        deleted = object->exists_in_gl() ? deleted : object;
        steps.run([&] { object->use_.attachment->leave_compute(queue, object->use_.request); });
    }
    for_each_group(objects, [&](Gate::Group group) {
        steps.run([&] { Gate::release(group, queue); });
        if (!objects.front()->resumes_later()) {
            steps.run([&] { Gate::resume(group); });
        }
    });
    for (SharedObject* object : objects) {
        if (steps.failure()) {
            object->use_.request.access = Access::read;
        }
        if (deleted == nullptr || object->exists_in_gl()) {
            steps.run([&] { object->use_.attachment->enter_gl(object->use_.request); });
        }
    }
    for (SharedObject* object : objects) {
        object->lost_ = static_cast<bool>(steps.failure());
        object->note_gl_work();
        object->end_mapping();
        std::erase(object->context_.mapped_objects(), object->use_.object);
        object->on_unmapped(finished && !object->lost_);
    }
    if (deleted != nullptr) {
        broken(Rule::object_deleted, deleted->label(), "while it was mapped");
    }
    if (steps.failure()) {
        std::rethrow_exception(steps.failure());
    }
}

void Handoff::unmap(Objects objects) {
    const gl::Turn turn = objects.front()->enter();
    if (!objects.front()->mapped_) {  // Another thread's turn came first.
        broken(Rule::use_after_unmap, objects.front()->label());
    }
    cross_back(objects, true);
}

void Handoff::abandon(Objects objects) noexcept {
    const SharedObject& first = *objects.front();
    const bool finished = !first.is_unwinding();
    try {
        if (first.context_.is_current()) {
            const gl::Turn turn = first.context_.enter();
            if (first.mapped_) {
                cross_back(objects, finished);
            }
        } else if (!first.context_.is_closed() && !gl::drivers_are_gone()) {
            defer(objects, finished);
        }
    } catch (const std::exception& error) {
        core::warn(error.what());
    }
}

void Handoff::defer(Objects objects, bool finished) {
    for (SharedObject* object : objects) {
        object->ticket_ = 0;
    }
    // The user's stream may be gone by then, so the default stream takes over from an event.
    SharedObject& first = *objects.front();
    Steps steps;
    steps.run([&] { first.left_at_.record(first.use_.queue); });
    first.use_.queue.handle = nullptr;
    first.context_.run_when_current(
        [later = std::vector(objects.begin(), objects.end()), finished, steps]() mutable {
            steps.run([&] { later.front()->left_at_.order_before(later.front()->use_.queue); });
            cross_back(later, finished);
            if (steps.failure()) {
                std::rethrow_exception(steps.failure());
            }
        });
}

}  // namespace lightwell::share
