#include "gl/context_state.hpp"

#include <epoxy/gl.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "gl/features.hpp"
#include "gl/headless.hpp"

namespace lightwell::gl {

ContextState& ContextState::of(const Context& context) {
    if (context.state_ == nullptr) {
        core::fail(ErrorKind::misuse, "this gl::Context was moved from");
    }
    return *context.state_;
}

NativeContext& ContextState::native(const Context& context) {
    (void)of(context);
    return *context.native_;
}

ContextState::ContextState(const Binding& binding, bool owned)
    : first_(std::make_shared<NativeContext>(binding)),
      owned_(owned),
      thread_(std::this_thread::get_id()),
      natives_{first_} {
    first_->was_asked_for = true;
}

ContextState::~ContextState() {
    if (owned_) {
        shut_down();
    }
    closed_ = true;
    resources_.clear();
    if (owned_ && !drivers_are_gone()) {
        destroy_headless(first_->binding);
    }
}

Binding ContextState::binding() const {
    return is_current() ? current_binding() : binding_of(*first_);
}

Binding ContextState::binding_of(const NativeContext& native) const {
    const std::scoped_lock lock(lists_);
    return native.binding;
}

bool ContextState::is_current() const noexcept {
    if (closed_ || drivers_are_gone()) {
        return false;
    }
    const void* handle = current_handle(api());
    if (handle == first_->handle) {
        return owned_ || marker_.is_seen();
    }
    // An older context has no samplers, and asking for one would leave it an error.
    return handle != nullptr && (includes(handle) || offers({.desktop = 33, .es = 30})) &&
           marker_.is_seen();
}

bool ContextState::is_met_and_current() const {
    return includes(current_handle(api())) && is_current();
}

bool ContextState::includes(const void* handle) const {
    const std::scoped_lock lock(lists_);
    return std::ranges::any_of(natives_, [&](const auto& each) { return each->handle == handle; });
}

std::shared_ptr<NativeContext> ContextState::current_native() {
    const void* handle = current_handle(api());
    std::unique_lock lock(lists_);
    for (const auto& native : natives_) {
        if (native->handle == handle) {
            return native;
        }
    }
    lock.unlock();  // No other thread can add it, as it is current on this one.
    auto native = std::make_shared<NativeContext>(current_binding());
    lock.lock();
    native->is_closed = closed_.load();
    if (!closed_) {
        natives_.push_back(native);
        has_several_ = true;
    }
    return native;
}

std::shared_ptr<NativeContext> ContextState::ask_for(const Binding& binding) {
    const Turn turn = enter();
    std::shared_ptr<NativeContext> native = current_native();
    const std::scoped_lock lock(lists_);
    if (closed_) {
        return nullptr;
    }
    native->binding = binding;
    native->was_asked_for = true;
    if (native != first_) {
        kept_ = shared_from_this();
    }
    return native;
}

bool ContextState::remove_unless_last(NativeContext& native, Among among) {
    const std::scoped_lock lock(lists_);
    if (std::ranges::none_of(natives_, [&](const auto& each) {
            return each.get() != &native && (among == Among::all || each->was_asked_for);
        })) {
        return false;
    }
    native.is_closed = true;
    native.tasks.clear();
    std::erase_if(natives_, [&](const auto& each) { return each.get() == &native; });
    has_several_ = natives_.size() > 1;
    if (owned_ && !first_->is_closed &&
        std::ranges::count(natives_, true, &NativeContext::was_asked_for) == 1) {
        kept_ = nullptr;  // The caller has a handle.
    }
    return true;
}

void ContextState::forget(const Binding& binding) {
    std::shared_ptr<NativeContext> stale;
    {
        const std::scoped_lock lock(lists_);
        for (const auto& native : natives_) {
            stale =
                native->api == binding.api && native->handle == binding.context ? native : stale;
        }
    }
    if (stale != nullptr && !remove_unless_last(*stale, Among::all)) {
        abandon();
    }
}

Turn ContextState::take_turn() const {
    // In a forked child, the thread whose turn it was is gone.
    return drivers_are_gone() ? Turn(turns_, std::defer_lock) : Turn(turns_);
}

Turn ContextState::enter() {
    Turn turn = take_turn();
    (void)current_native();
    catch_up();
    return turn;
}

ContextState::Tasks ContextState::take_tasks() {
    const void* handle = current_handle(api());
    const std::scoped_lock lock(lists_);
    Tasks tasks = std::exchange(tasks_, {});
    bool are_left = false;
    for (const auto& native : natives_) {
        if (native->handle == handle) {
            std::ranges::move(std::exchange(native->tasks, {}), std::back_inserter(tasks));
        }
        are_left = are_left || !native->tasks.empty();
    }
    has_tasks_ = are_left;
    return tasks;
}

void ContextState::catch_up() noexcept {
    const Turn turn = take_turn();
    thread_ = std::this_thread::get_id();
    if (!has_tasks_ || is_cleaning_up_ || closed_ || !includes(current_handle(api()))) {
        return;
    }
    is_cleaning_up_ = true;
    core::warn_on_failure([&] {
        for (const auto& task : take_tasks()) {
            core::warn_on_failure(task);
        }
    });
    is_cleaning_up_ = false;
}

void ContextState::run_when_current(std::function<void()> task, NativeContext* only_in) noexcept {
    if (drivers_are_gone() || (only_in != nullptr && only_in->is_closed)) {
        return;
    }
    core::warn_on_failure([&] {
        if (is_met_and_current() && (only_in == nullptr || only_in->has_handle_of_current())) {
            const Turn turn = take_turn();
            catch_up();
            if (!closed_) {
                task();
            }
        } else if (!closed_) {
            const std::scoped_lock lock(lists_);
            (only_in != nullptr ? only_in->tasks : tasks_).push_back(std::move(task));
            has_tasks_ = true;
        }
    });
}

void ContextState::add(std::unique_ptr<ContextResource> resource) {
    const Turn turn = take_turn();
    ContextResource* key = resource.get();
    resources_.emplace(key, std::move(resource));
}

void ContextState::retire(ContextResource* resource) noexcept {
    if (drivers_are_gone()) {
        if (!is_abandoned_.exchange(true)) {
            abandoned_ = weak_from_this().lock();
        }
        return;
    }
    if (closed_) {
        const Turn turn = take_turn();
        resources_.erase(resource);
        return;
    }
    run_when_current([this, resource] {
        resource->evict();
        resources_.erase(resource);
    });
}

ContextResource* ContextState::find_resource(const std::function<bool(ContextResource&)>& matches) {
    const Turn turn = take_turn();
    for (const auto& [resource, owner] : resources_) {
        if (matches(*resource)) {
            return resource;
        }
    }
    return nullptr;
}

void ContextState::close(NativeContext& native) {
    if (has_several_) {
        // Work from before the group had a second context has no fence to order it.
        core::count_host_wait();
        glFinish();
    }
    const Turn turn = take_turn();
    catch_up();
    if (remove_unless_last(native, Among::those_asked_for)) {
        return;
    }
    for (const auto& [resource, owner] : resources_) {
        resource->require_idle();
    }
    shut_down();
}

void ContextState::evict_all() {
    if (is_current()) {
        catch_up();
        is_cleaning_up_ = true;
        for (const auto& [resource, owner] : resources_) {
            resource->evict();
        }
        marker_.remove();
    }
}

void ContextState::shut_down() noexcept {
    if (closed_ || drivers_are_gone()) {
        return;
    }
    core::warn_on_failure([&] {
        const Turn turn = take_turn();
        if (is_met_and_current()) {
            evict_all();
        } else if (!resources_.empty() || has_tasks_) {
            const Binding previous = current_binding();
            const Binding own = binding_of(*first_);
            rebind(previous, own);
            evict_all();
            rebind(own, previous);
        }
        closed_ = true;
    });
    abandon();
}

void ContextState::abandon() noexcept {
    closed_ = true;
    std::shared_ptr<ContextState> kept;
    const std::scoped_lock lock(lists_);
    for (const auto& native : std::exchange(natives_, {})) {
        native->is_closed = true;
    }
    kept = std::move(kept_);
}

bool ContextState::is_first(const std::string& topic) {
    const std::scoped_lock lock(lists_);
    if (std::ranges::find(topics_, topic) != topics_.end()) {
        return false;
    }
    topics_.push_back(topic);
    return true;
}

}  // namespace lightwell::gl
