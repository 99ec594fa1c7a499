#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "gl/binding.hpp"
#include "gl/context_facts.hpp"

namespace lightwell::gl {

/// Something that must be taken apart while its context is current. The context owns it.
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

/// An object of a context, whichever handles stand for it.
struct ObjectName {
    unsigned type = 0;  ///< GL_BUFFER, GL_TEXTURE or GL_RENDERBUFFER.
    unsigned name = 0;

    friend bool operator==(const ObjectName&, const ObjectName&) = default;
};

/// What is behind a `Context`. Every function may be called on any thread.
class detail::ContextState : public std::enable_shared_from_this<ContextState> {
public:
    /// The state of the context that `binding` names and the thread has current, made if new.
    [[nodiscard]] static Context find_or_add(const Binding& binding, bool owned);
    [[nodiscard]] static ContextState& of(const Context& context);

    ContextState(const Binding& binding, bool owned);
    ~ContextState();

    [[nodiscard]] const ContextFacts& facts() const { return facts_; }
    [[nodiscard]] Api api() const { return api_; }
    [[nodiscard]] Binding binding() const;
    [[nodiscard]] bool is_closed() const { return closed_; }

    /// Whether this thread may call OpenGL for it now. False once the process is exiting.
    [[nodiscard]] bool is_current() const noexcept;

    /// Whether `catch_up` last ran on the calling thread.
    [[nodiscard]] bool was_last_used_here() const { return thread_ == std::this_thread::get_id(); }

    /// Runs the deferred tasks. The context must be current.
    void catch_up() noexcept;

    /// Runs `task` now if the context is current, else when it next is, in order; after it has
    /// closed, never. A task must not own the context. Its failure becomes a warning.
    void run_when_current(std::function<void()> task) noexcept;

    /// Takes ownership. The result keeps the context alive; when its last copy goes, on any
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

    /// A resource that `matches`, or null. The context must be current, which keeps it alive.
    [[nodiscard]] ContextResource* find_resource(
        const std::function<bool(ContextResource&)>& matches);

    /// Throws if a resource is in use. The context must be current.
    void require_idle();

    /// Call before the native context is destroyed. Evicts every resource, in use or not, making
    /// the context current for the purpose. Later destructors do no harm.
    void shut_down() noexcept;

    /// As `shut_down`, for a context that cannot be made current any more: what it holds in OpenGL
    /// goes with it.
    void abandon() noexcept;

    /// True only the first time for each topic, so that a warning is not repeated.
    [[nodiscard]] bool is_first(const std::string& topic);

    /// The objects that compute has now. The context must be current.
    [[nodiscard]] std::vector<ObjectName>& mapped_objects() { return mapped_objects_; }

private:
    [[nodiscard]] bool sees_marker() const;
    void add(std::unique_ptr<ContextResource> resource);
    void retire(ContextResource* resource) noexcept;
    void evict_all();

    const Api api_;
    void* const handle_;
    const bool owned_;
    ContextFacts facts_;
    /// A sampler with a unique border colour. It tells this context from a later one that has
    /// the same handle.
    unsigned marker_ = 0;
    std::array<unsigned, 4> token_{};

    std::atomic<bool> closed_ = false;
    std::atomic<bool> has_tasks_ = false;
    std::atomic<std::thread::id> thread_;

    /// Keeps it from being taken apart once the drivers are gone.
    std::shared_ptr<ContextState> abandoned_;
    std::atomic<bool> is_abandoned_ = false;

    /// Recursive, as clean-up that runs under it gives up further objects.
    mutable std::recursive_mutex mutex_;
    Binding binding_;
    std::vector<std::function<void()>> tasks_;
    std::unordered_map<ContextResource*, std::unique_ptr<ContextResource>> resources_;
    std::vector<std::string> topics_;
    std::vector<ObjectName> mapped_objects_;
};

using detail::ContextState;

/// True while the process exits, when drivers may have shut down, and in a forked child.
[[nodiscard]] bool drivers_are_gone() noexcept;

}  // namespace lightwell::gl
