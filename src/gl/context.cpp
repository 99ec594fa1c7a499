#include <lightwell/gl/context.hpp>

#include "core/errors.hpp"
#include "core/trace.hpp"
#include "gl/context_state.hpp"
#include "gl/headless.hpp"

namespace lightwell::gl {

Context Context::current() {
    const Binding binding = current_binding();
    if (binding.context == nullptr) {
        core::fail(ErrorKind::misuse,
                   "no OpenGL context is current on this thread; make yours current first, or make "
                   "a headless one");
    }
    return ContextState::find_or_add(binding, false);
}

Context Context::headless(Device device) {
    const core::TraceRange range("create headless GL context");
    const Binding previous = current_binding();
    const Binding binding = create_headless(device);
    std::optional<Context> context;
    try {
        rebind(previous, binding);
        context = ContextState::find_or_add(binding, true);
    } catch (...) {
        destroy_headless(binding);
        rebind(current_binding(), previous);
        throw;
    }
    rebind(binding, previous);
    return *context;
}

Api Context::api() const {
    return ContextState::of(*this).api();
}

const std::string& Context::vendor() const {
    return ContextState::native(*this).facts.vendor;
}

const std::string& Context::renderer() const {
    return ContextState::native(*this).facts.renderer;
}

const std::string& Context::version() const {
    return ContextState::native(*this).facts.version;
}

std::optional<Device> Context::cuda_device() const {
    const std::optional<Uuid>& uuid = ContextState::of(*this).facts().uuid;
    return uuid ? cuda_device_with(*uuid) : std::nullopt;
}

bool Context::is_current() const {
    const NativeContext& native = ContextState::native(*this);
    return !native.is_closed && !drivers_are_gone() && native.has_handle_of_current() &&
           group_is_current();
}

bool Context::group_is_current() const {
    return ContextState::of(*this).is_current();
}

void Context::close() const {
    if (NativeContext& native = ContextState::native(*this); !native.is_closed) {
        const CurrentScope scope(*this);
        ContextState::of(*this).close(native);
    }
}

CurrentScope::CurrentScope(Context context) : context_(std::move(context)) {
    ContextState& state = ContextState::of(context_);
    const NativeContext& native = ContextState::native(context_);
    if (!native.is_closed && !context_.is_current()) {
        const Binding previous = current_binding();
        const Binding wanted = state.binding_of(native);
        rebind(previous, wanted);
        if (context_.is_current()) {
            previous_ = previous;
        } else {
            rebind(wanted, previous);
        }
    }
    if (!context_.is_current()) {
        core::fail(ErrorKind::misuse, "the OpenGL context on {} {}",
                   core::quote(native.facts.renderer),
                   drivers_are_gone() ? "cannot be used in a forked child, or while exiting"
                                      : "was closed or destroyed");
    }
    state.catch_up();
}

CurrentScope::~CurrentScope() {
    try {
        if (previous_ && !drivers_are_gone()) {
            if (context_.is_current()) {
                ContextState::of(context_).catch_up();
            }
            rebind(current_binding(), *previous_);
        }
    } catch (const std::exception& error) {
        core::warn(error.what());
    }
}

}  // namespace lightwell::gl
