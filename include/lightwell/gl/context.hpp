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

/// What a thread has current. A null `context` is nothing.
struct Binding {
    Api api = Api::egl;
    void* display = nullptr;
    void* context = nullptr;
    std::uintptr_t draw = 0;
    std::uintptr_t read = 0;
};

}  // namespace detail

/// Names an OpenGL context, 3.3 or later, core or compatibility. Copies name the same context.
class Context {
public:
    /// The calling thread's EGL or GLX context, which stays the caller's. Throws `misuse` if there
    /// is none, and `unavailable` if it is too old or OpenGL ES.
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

    /// Frees all that Lightwell holds in the context; call it before you destroy your own context.
    /// Lightwell's objects in it then throw when used, and may be destroyed at any time.
    /// Throws `misuse` while one of them is mapped.
    void close() const;

    friend bool operator==(const Context&, const Context&) = default;

private:
    friend class detail::ContextState;
    explicit Context(std::shared_ptr<detail::ContextState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::ContextState> state_;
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
