#pragma once

#include <cstdint>

#include <lightwell/view/events.hpp>

#include "gil.hpp"

/// Handlers that pass their events on to `lightwell._events`. A token stands for the Python
/// functions, so that C++ holds no Python object. With a token of 0 the handler is empty.
namespace lightwell::python {

/// `call_from_own_thread` or `call_back`.
using Caller = decltype(&call_back);

[[nodiscard]] KeyHandler key_handler(Caller call, std::uint64_t token);
[[nodiscard]] KeyHandler key_release_handler(Caller call, std::uint64_t token);
[[nodiscard]] MouseHandler mouse_handler(Caller call, std::uint64_t token);

}  // namespace lightwell::python
