// Which share group a context is of, and whether the drivers are still there.

#include <cstdlib>

#include "core/fork_watch.hpp"
#include "gl/context_state.hpp"

namespace lightwell::gl {
namespace {

std::atomic<bool> is_exiting;
core::ForkWatch drivers_process;

struct Registry {
    std::mutex mutex;
    std::vector<std::weak_ptr<ContextState>> groups;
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

bool is_forked_child() noexcept {
    return drivers_process.is_in_child();
}

bool drivers_are_gone() noexcept {
    return is_exiting || is_forked_child();
}

Context ContextState::find_or_add(const Binding& binding, bool owned) {
    // Before the lock, as one of these may become a group's last owner.
    std::vector<std::shared_ptr<ContextState>> groups;
    std::shared_ptr<ContextState> found;
    std::unique_lock lock(registry().mutex);
    std::erase_if(registry().groups, [&](const std::weak_ptr<ContextState>& known) {
        groups.push_back(known.lock());
        return groups.back() == nullptr || groups.back()->is_closed();
    });
    for (const auto& group : groups) {
        if (group == nullptr || drivers_are_gone()) {
            continue;
        }
        if (found == nullptr && !owned && group->is_current()) {
            found = group;
        } else {
            group->forget(binding);
        }
    }
    if (found == nullptr) {
        found = std::make_shared<ContextState>(binding, owned);
        found->kept_ = owned ? nullptr : found;
        registry().groups.push_back(found);
        watch_for_exit();
        return {found, found->first_};
    }
    lock.unlock();
    if (std::shared_ptr<NativeContext> native = found->ask_for(binding)) {
        return {found, std::move(native)};
    }
    return find_or_add(binding, owned);  // Another thread has just closed the group.
}

}  // namespace lightwell::gl
