#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <lightwell/core/device.hpp>

namespace lightwell::gl {

/// The window-system interface that made a context.
enum class Api : std::uint8_t { egl, glx };

namespace detail {

class ContextState;
struct NativeContext;

/// What a thread has current. A null `context` is nothing.
struct Binding {
    Api api = Api::egl;
    void* display = nullptr;
    void* context = nullptr;
    std::uintptr_t draw = 0;
    std::uintptr_t read = 0;
};

}  // namespace detail

/// Names a context of OpenGL 3.3, core or compatibility, or of OpenGL ES 3.0, or later. Copies name
/// the same context. What you make in it belongs to its share group, and serves all of that.
class Context {
public:
    /// The calling thread's EGL or GLX context, which stays the caller's. Throws `misuse` if there
    /// is none, and `unavailable` if it is too old.
    [[nodiscard]] static Context current();

    /// A new EGL context that needs no display, and lives as long as a handle or an object of it.
    /// It is on the device's own GPU if EGL offers that, else on any that works. It is not made
    /// current: use a `CurrentScope`. Throws `unavailable`, naming what is missing.
    [[nodiscard]] static Context headless(Device device = Device::cpu());

    [[nodiscard]] Api api() const;
    [[nodiscard]] const std::string& vendor() const;
    [[nodiscard]] const std::string& renderer() const;
    [[nodiscard]] const std::string& version() const;

    /// The CUDA device that is the same GPU, if there is one.
    [[nodiscard]] std::optional<Device> cuda_device() const;

    /// Whether it is current on the calling thread, and not closed.
    [[nodiscard]] bool is_current() const;

    /// Whether the calling thread may use the objects made in it: any context of its share group
    /// is current, and the group is not closed.
    [[nodiscard]] bool group_is_current() const;

    /// Call it before you destroy your own context. If you have had a `Context` for another of the
    /// share group, and not closed that, it waits for this one's work, and the objects live on.
    /// Otherwise it frees all that Lightwell holds in the group, whose objects then throw when
    /// used, and may be destroyed at any time; that throws `misuse` while one of them is mapped.
    void close() const;

    /// Two contexts of one share group are not equal.
    friend bool operator==(const Context&, const Context&) = default;

private:
    friend class detail::ContextState;
    Context(std::shared_ptr<detail::ContextState> state,
            std::shared_ptr<detail::NativeContext> native)
        : state_(std::move(state)), native_(std::move(native)) {}

    std::shared_ptr<detail::ContextState> state_;
    std::shared_ptr<detail::NativeContext> native_;
};

/// Makes a context current on the calling thread, and on leaving restores what was current before.
/// An adopted context gets the drawables that it had at the latest `Context::current()`.
class CurrentScope {
public:
    /// Throws `misuse` if the context is closed, or current on another thread.
    explicit CurrentScope(Context context);
    ~CurrentScope();
    CurrentScope(const CurrentScope&) = delete;
    CurrentScope& operator=(const CurrentScope&) = delete;

private:
    Context context_;
    std::optional<detail::Binding> previous_;
};

}  // namespace lightwell::gl
