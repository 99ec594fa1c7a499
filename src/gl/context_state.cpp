#include "gl/context_state.hpp"

#include <epoxy/gl.h>
#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>
#include <utility>

#include "core/errors.hpp"
#include "core/fork_watch.hpp"
#include "gl/headless.hpp"

namespace lightwell::gl {
namespace {

std::atomic<bool> is_exiting;
core::ForkWatch drivers_process;

struct Registry {
    struct Entry {
        std::weak_ptr<ContextState> state;
        /// A user's context is kept, so that deferred clean-up outlives the last handle.
        std::shared_ptr<ContextState> kept;
    };
    std::recursive_mutex mutex;
    std::map<std::pair<Api, void*>, Entry> entries;
};

Registry& registry() {
    // Never destroyed: the user's static objects may outlive it.
    static auto* instance = new Registry;
    return *instance;
}

/// Exit handlers run last first, so this one runs before those of the driver just started.
void watch_for_exit() {
    if (!drivers_process.is_in_child()) {
        drivers_process.start();
    }
    (void)std::atexit([] { is_exiting = true; });
}

}  // namespace

bool drivers_are_gone() noexcept {
    return is_exiting || drivers_process.is_in_child();
}

Context ContextState::find_or_add(const Binding& binding, bool owned) {
    std::unique_lock lock(registry().mutex);
    const std::pair key{binding.api, binding.context};
    const auto known = registry().entries[key].state.lock();
    if (known != nullptr && known->is_current()) {
        lock.unlock();
        const std::scoped_lock state_lock(known->mutex_);
        known->binding_ = binding;
        known->catch_up();
        return Context(known);
    }
    if (known != nullptr) {
        known->closed_ = true;  // Destroyed without notice, and its handle used again.
    }
    const auto fresh = std::make_shared<ContextState>(binding, owned);
    std::erase_if(registry().entries, [](const auto& item) { return item.second.state.expired(); });
    registry().entries[key] = {fresh, owned ? nullptr : fresh};
    return Context(fresh);
}

ContextState& ContextState::of(const Context& context) {
    if (context.state_ == nullptr) {
        core::fail(ErrorKind::misuse, "this gl::Context was moved from");
    }
    return *context.state_;
}

ContextState::ContextState(const Binding& binding, bool owned)
    : api_(binding.api),
      handle_(binding.context),
      owned_(owned),
      facts_(facts_of_current_context()),
      thread_(std::this_thread::get_id()),
      binding_(binding) {
    std::random_device random;
    std::ranges::generate(token_, std::ref(random));
    glGenSamplers(1, &marker_);
    glSamplerParameterIuiv(marker_, GL_TEXTURE_BORDER_COLOR, token_.data());
    watch_for_exit();
}

ContextState::~ContextState() {
    if (owned_) {
        shut_down();
    }
    closed_ = true;
    resources_.clear();
    if (owned_ && !drivers_are_gone()) {
        destroy_headless(binding_);
    }
}

Binding ContextState::binding() const {
    const std::scoped_lock lock(mutex_);
    return binding_;
}

bool ContextState::sees_marker() const {
    std::array<unsigned, 4> token{};
    if (glIsSampler(marker_) == GL_TRUE) {
        glGetSamplerParameterIuiv(marker_, GL_TEXTURE_BORDER_COLOR, token.data());
    }
    return token == token_;
}

bool ContextState::is_current() const noexcept {
    return !closed_ && !drivers_are_gone() && current_handle(api_) == handle_ &&
           (owned_ || sees_marker());
}

void ContextState::catch_up() noexcept {
    thread_ = std::this_thread::get_id();
    if (!has_tasks_) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    has_tasks_ = false;
    for (const auto& task : std::exchange(tasks_, {})) {
        core::warn_on_failure(task);
    }
}

void ContextState::run_when_current(std::function<void()> task) noexcept {
    if (drivers_are_gone()) {
        return;
    }
    core::warn_on_failure([&] {
        const std::scoped_lock lock(mutex_);
        if (is_current()) {
            catch_up();
            task();
        } else if (!closed_) {
            tasks_.push_back(std::move(task));
            has_tasks_ = true;
        }
    });
}

void ContextState::add(std::unique_ptr<ContextResource> resource) {
    const std::scoped_lock lock(mutex_);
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
    const std::scoped_lock lock(mutex_);
    if (closed_) {
        resources_.erase(resource);
        return;
    }
    run_when_current([this, resource] {
        resource->evict();
        resources_.erase(resource);
    });
}

ContextResource* ContextState::find_resource(const std::function<bool(ContextResource&)>& matches) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [resource, owner] : resources_) {
        if (matches(*resource)) {
            return resource;
        }
    }
    return nullptr;
}

void ContextState::require_idle() {
    const std::scoped_lock lock(mutex_);
    catch_up();
    for (const auto& [resource, owner] : resources_) {
        resource->require_idle();
    }
}

void ContextState::evict_all() {
    if (is_current()) {
        catch_up();
        for (const auto& [resource, owner] : resources_) {
            resource->evict();
        }
        glDeleteSamplers(1, &marker_);
    }
}

void ContextState::shut_down() noexcept {
    if (closed_ || drivers_are_gone()) {
        return;
    }
    core::warn_on_failure([&] {
        const std::scoped_lock lock(mutex_);
        const Binding previous = current_binding();
        if (previous.context == handle_) {
            evict_all();
        } else if (!resources_.empty() || has_tasks_) {
            rebind(previous, binding_);
            evict_all();
            rebind(binding_, previous);
        }
        closed_ = true;
    });
    abandon();
}

void ContextState::abandon() noexcept {
    closed_ = true;
    std::shared_ptr<ContextState> kept;
    const std::scoped_lock lock(registry().mutex);
    const auto entry = registry().entries.find({api_, handle_});
    if (entry != registry().entries.end() && entry->second.kept.get() == this) {
        kept = std::move(entry->second.kept);
    }
}

bool ContextState::is_first(const std::string& topic) {
    const std::scoped_lock lock(mutex_);
    if (std::ranges::find(topics_, topic) != topics_.end()) {
        return false;
    }
    topics_.push_back(topic);
    return true;
}

}  // namespace lightwell::gl
