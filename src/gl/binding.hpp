#pragma once

#include <array>

#include <lightwell/gl/context.hpp>

#include "core/errors.hpp"

namespace lightwell::gl {

using detail::Binding;

/// It lasts only while that thread has its context current, as a window does for each frame.
class RefusedBesideGlx : public core::PassingError {
public:
    RefusedBesideGlx()
        : PassingError(
              ErrorKind::graphics,
              "cannot make the EGL context current; NVIDIA's driver refuses that while another "
              "thread has a GLX context") {}
};

/// What the calling thread has current. Loads no library.
[[nodiscard]] Binding current_binding();

/// The calling thread's context of one interface, or null. Cheaper than `current_binding`.
[[nodiscard]] void* current_handle(Api api);

/// Replaces `from`, which is current, by `to`; either may be nothing. On failure `from` stays
/// current, and it throws `misuse` or `graphics`.
void rebind(const Binding& from, const Binding& to);

/// The width and height of the current context's read drawable; zero without one.
[[nodiscard]] std::array<int, 2> read_drawable_size();

}  // namespace lightwell::gl
