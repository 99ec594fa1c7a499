#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "gl/group_marker.hpp"
#include "gl/native_context.hpp"

namespace lightwell::gl {

/// Something that must be taken apart while a context of its share group is current. The group
/// owns it.
class ContextResource {
public:
    ContextResource() = default;
    virtual ~ContextResource() = default;
    ContextResource(const ContextResource&) = delete;
    ContextResource& operator=(const ContextResource&) = delete;

    /// Throws if closing the context now would take something from under the user.
    virtual void require_idle() const = 0;

    /// Frees what it holds in the context, which is current. Later use must fail cleanly.
    virtual void evict() noexcept = 0;
};

/// An object of a share group, whichever handles stand for it.
struct ObjectName {
    unsigned type = 0;  ///< GL_BUFFER, GL_TEXTURE or GL_RENDERBUFFER.
    unsigned name = 0;

    friend bool operator==(const ObjectName&, const ObjectName&) = default;
};

/// Threads that have contexts of one group take turns with all that Lightwell holds in it.
using Turn = std::unique_lock<std::recursive_mutex>;

/// What is behind a `Context`: all that Lightwell holds in its share group. "Current" means that
/// any context of the group is. Every function may be called on any thread.
class detail::ContextState : public std::enable_shared_from_this<ContextState> {
public:
    /// The context that `binding` names and the thread has current. It may start a new group.
    [[nodiscard]] static Context find_or_add(const Binding& binding, bool owned);
    [[nodiscard]] static ContextState& of(const Context& context);
    [[nodiscard]] static NativeContext& native(const Context& context);

    ContextState(const Binding& binding, bool owned);
    ~ContextState();

    /// Those of the group's first context.
    [[nodiscard]] const ContextFacts& facts() const { return first_->facts; }
    [[nodiscard]] Api api() const { return first_->api; }
    /// That of the current context, or with none of the first.
    [[nodiscard]] Binding binding() const;
    [[nodiscard]] Binding binding_of(const NativeContext& native) const;
    [[nodiscard]] bool is_closed() const { return closed_; }

    /// Whether this thread may call OpenGL for it now. False once the process is exiting.
    [[nodiscard]] bool is_current() const noexcept;

    /// Whether Lightwell knows more than one open context of the group.
    [[nodiscard]] bool has_several_contexts() const { return has_several_; }
    /// Whether it knows an open one with this handle.
    [[nodiscard]] bool includes(const void* handle) const;
    /// The record of the current context, which is made if it is new. The group must be current.
    [[nodiscard]] std::shared_ptr<NativeContext> current_native();

    /// Whether `catch_up` last ran on the calling thread.
    [[nodiscard]] bool was_last_used_here() const { return thread_ == std::this_thread::get_id(); }

    /// Waits until no other thread is in a call on the group. It needs no context.
    [[nodiscard]] Turn take_turn() const;

    /// Begins a user's call: takes a turn, counts the current context among the group's, and
    /// catches up. The group must be current.
    Turn enter();

    /// Whether a context of the group is current that `enter` has met. In any other, nothing would
    /// put clean-up after the work of the rest.
    [[nodiscard]] bool is_met_and_current() const;

    /// Runs the deferred tasks, if the current context has been met. The group must be current.
    void catch_up() noexcept;

    /// Runs `task` now if `is_met_and_current`, else at the next `catch_up`, in order; after the
    /// group has closed, never. With `only_in`, that very context must be current. A task must not
    /// own the group. Its failure becomes a warning.
    void run_when_current(std::function<void()> task, NativeContext* only_in = nullptr) noexcept;

    /// Takes ownership. The result keeps the group alive; when its last copy goes, on any
    /// thread, the resource is evicted and destroyed at the next chance.
    template <class T>
    [[nodiscard]] std::shared_ptr<T> admit(std::unique_ptr<T> resource) {
        T* pointer = resource.get();
        add(std::move(resource));
        return {pointer, [self = shared_from_this()](T* gone) mutable {
                    self->retire(gone);
                    self.reset();
                }};
    }

    /// A resource that `matches`, or null. It lasts as long as the caller's turn.
    [[nodiscard]] ContextResource* find_resource(
        const std::function<bool(ContextResource&)>& matches);

    /// Closes the current context, `native`, and with the last that was asked for, the group. That
    /// throws if a resource is in use.
    void close(NativeContext& native);

    /// Call before the group's only context is destroyed. Evicts every resource, in use or not,
    /// making the context current for the purpose. Later destructors do no harm.
    void shut_down() noexcept;

    /// As `shut_down`, for a context that cannot be made current any more: what it holds in OpenGL
    /// goes with it.
    void abandon() noexcept;

    /// True only the first time for each topic, so that a warning is not repeated.
    [[nodiscard]] bool is_first(const std::string& topic);

    /// The objects that compute has now. It must be the caller's turn.
    [[nodiscard]] std::vector<ObjectName>& mapped_objects() { return mapped_objects_; }

private:
    using Tasks = std::vector<std::function<void()>>;
    enum class Among : std::uint8_t { all, those_asked_for };

    /// For a handle that now names a context of another group, as the old one was destroyed.
    void forget(const Binding& binding);
    /// Returns false, and leaves it, if it is the last `among` those.
    bool remove_unless_last(NativeContext& native, Among among);
    /// For a new `Context` of the current context. Null if the group has closed.
    [[nodiscard]] std::shared_ptr<NativeContext> ask_for(const Binding& binding);
    [[nodiscard]] Tasks take_tasks();
    void add(std::unique_ptr<ContextResource> resource);
    void retire(ContextResource* resource) noexcept;
    void evict_all();

    const std::shared_ptr<NativeContext> first_;
    /// Whether Lightwell made the first context, which then lives as long as the group.
    const bool owned_;
    GroupMarker marker_;

    std::atomic<bool> closed_ = false;
    std::atomic<bool> has_tasks_ = false;
    std::atomic<bool> has_several_ = false;
    std::atomic<std::thread::id> thread_;

    /// Keeps it from being taken apart once the drivers are gone.
    std::shared_ptr<ContextState> abandoned_;
    std::atomic<bool> is_abandoned_ = false;

    /// Recursive, as clean-up that runs under it gives up further objects.
    mutable std::recursive_mutex turns_;
    std::unordered_map<ContextResource*, std::unique_ptr<ContextResource>> resources_;
    std::vector<ObjectName> mapped_objects_;
    /// Keeps a task from running in the middle of an earlier one.
    bool is_cleaning_up_ = false;

    /// Never held during a driver's call, so a thread with no context does not wait for one.
    mutable std::mutex lists_;
    std::vector<std::shared_ptr<NativeContext>> natives_;
    Tasks tasks_;
    std::vector<std::string> topics_;
    /// A user's group is kept until it closes, so that deferred clean-up outlives the last handle.
    std::shared_ptr<ContextState> kept_;
};

using detail::ContextState;

/// Whether the process was forked from one that had a context.
[[nodiscard]] bool is_forked_child() noexcept;

/// True while the process exits, when drivers may have shut down, and in a forked child.
[[nodiscard]] bool drivers_are_gone() noexcept;

}  // namespace lightwell::gl
