#pragma once

#include <atomic>
#include <string>

#include "core/event.hpp"
#include "core/opencl/operations.hpp"
#include "gl/last_work.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/rules.hpp"

namespace lightwell::share {

/// One mapping of an object.
struct Use {
    Attachment* attachment = nullptr;
    core::Queue queue;
    Request request;
    Location location;
    gl::ObjectName object;
};

/// Whether any handle has the GL object mapped.
[[nodiscard]] bool is_mapped_in(gl::ContextState& context, gl::ObjectName object);

/// The one state machine of buffers and images: it checks the rules, and holds the links to
/// devices. A subclass knows the GL object; `Handoff` takes it through a mapping.
class SharedObject : public gl::ContextResource {
public:
    /// For storage that the current context has just made or adopted.
    SharedObject(gl::ContextState& context, const ShareOptions& options);

    /// Such as "buffer 3".
    [[nodiscard]] virtual std::string label() const = 0;
    [[nodiscard]] virtual std::uint32_t gl_name() const = 0;
    [[nodiscard]] virtual gl::ObjectName identity() const = 0;

    /// False for one that only stands for memory, and whose mappings need no context.
    [[nodiscard]] virtual bool is_in_gl() const { return true; }

    [[nodiscard]] gl::ContextState& context() const { return context_; }
    [[nodiscard]] bool is_mapped() const { return mapped_; }
    [[nodiscard]] bool is_lost() const { return lost_; }
    [[nodiscard]] const RouteReport& report() const;

    /// Names the present mapping to its holder; 0 when there is none.
    [[nodiscard]] std::uint64_t ticket() const { return ticket_; }
    [[nodiscard]] const Use& use() const { return use_; }

    void require_open() const;
    /// Requires it open and its group current, runs the group's deferred work, and follows the
    /// work of other contexts on it. Keep the result for as long as the call changes the object.
    gl::Turn enter() const;
    /// As `enter`, and throws `rule` if it is mapped, even through another handle.
    gl::Turn enter_unmapped(Rule rule) const;
    /// After a `refresh`, reads the object's storage again.
    void settle();

    /// A default stream with no current CUDA context means the device that the object is on.
    [[nodiscard]] core::Queue resolve(Stream stream) const;
    /// Whether `link_to` would accept this queue.
    [[nodiscard]] bool can_serve(const core::Queue& queue) const;
    /// Checks that the object is as it was, and attaches it to the queue's device if it is not yet.
    Link& link_to(const core::Queue& queue);

    // Between the contexts of a group. Both need the caller's turn.
    void note_gl_work() const { last_work_.note(); }
    void follow_gl_work() const;

    /// Ends a mapping of it alone, as `Handoff` describes.
    virtual void unmap();
    virtual void abandon() noexcept;

    void refresh();
    void close();

    void require_idle() const override;
    void evict() noexcept override;

protected:
    /// For one that is not in OpenGL.
    explicit SharedObject(gl::ContextState& context) : context_(context), last_work_(context) {}
    void begin_mapping(const Use& use);
    void end_mapping() noexcept;
    /// Whether an exception is in flight that was not when the mapping began.
    [[nodiscard]] bool is_unwinding() const;
    /// Of a mapped buffer, only this many bytes need to reach OpenGL.
    void shorten_mapping(std::int64_t bytes) { use_.request.bytes = bytes; }

    [[nodiscard]] const ShareOptions& options() const { return options_; }
    /// Call it before the GL storage changes or goes, and from the subclass's destructor.
    void detach() noexcept;
    /// Whether CUDA or OpenCL holds on to the GL storage as it is.
    [[nodiscard]] bool is_registered() const;
    /// The gate of the link in use last, or null.
    [[nodiscard]] Gate* gate() const;

private:
    friend class Handoff;

    /// Throws if OpenGL has deleted or changed the object.
    virtual void verify() const = 0;
    [[nodiscard]] virtual bool exists_in_gl() const = 0;
    /// Takes the object's storage as it now is.
    virtual void reread() = 0;
    [[nodiscard]] virtual Link attach(const core::Queue& queue) = 0;
    /// Deletes the GL object if it is Lightwell's.
    virtual void delete_storage() noexcept = 0;

    /// A ring's slot lets OpenGL resume only when the frame is taken.
    [[nodiscard]] virtual bool resumes_later() const { return false; }
    /// `finished` is false if an exception or a failure ended the mapping.
    virtual void on_unmapped(bool /*finished*/) noexcept {}

    /// Objects that are mapped together have one ticket.
    [[nodiscard]] static std::uint64_t new_ticket();
    void hand_out(std::uint64_t ticket);

    [[nodiscard]] const Link& link_for(const core::Queue& queue) const;

    gl::ContextState& context_;
    ShareOptions options_;
    Link host_;
    Link cuda_;
    Link opencl_;
    std::atomic<const Link*> latest_ = &host_;
    mutable gl::LastWork last_work_;

    std::atomic<bool> closed_ = false;
    std::atomic<bool> lost_ = false;
    std::atomic<bool> unsettled_ = false;
    /// Stays true from when the holder lets go on another thread until the context catches up.
    std::atomic<bool> mapped_ = false;
    std::atomic<std::uint64_t> ticket_ = 0;
    Use use_;
    /// A mapping may outlast the user's own hold on its queue.
    core::opencl::QueueReference opencl_queue_;
    int exceptions_at_map_ = 0;
    /// Where the stream stood when the holder let go on another thread.
    core::Event left_at_;
};

}  // namespace lightwell::share
