#pragma once

#include <string_view>

#include <lightwell/share/rules.hpp>

#include "gl/context_state.hpp"

namespace lightwell::share {

/// Throws the rule's `RuleError` about `object`, such as "buffer 3". `detail` gives the numbers.
[[noreturn]] void broken(Rule rule, std::string_view object, std::string_view detail = "");

/// Throws the rule that says why the context is not current on this thread.
[[noreturn]] void not_current(const gl::ContextState& context, std::string_view object);

/// Begins a call that needs a context of the group current, and catches up with deferred work.
gl::Turn enter(gl::ContextState& context, std::string_view object);

/// The state of a context that must be current, caught up with its deferred work.
gl::ContextState& current_state(const gl::Context& context, std::string_view object);

}  // namespace lightwell::share
