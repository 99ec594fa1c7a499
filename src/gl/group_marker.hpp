#pragma once

#include <array>

namespace lightwell::gl {

/// A sampler with random parameters. Every context of its share group sees it, and no other does,
/// not even a later one that has the same handle. Neither EGL nor GLX can be asked that.
class GroupMarker {
public:
    /// Marks the group of the current context.
    GroupMarker();

    /// The current context must have samplers. It leaves no GL error.
    [[nodiscard]] bool is_seen() const;

    /// A context of the group must be current.
    void remove();

private:
    using Token = std::array<float, 2>;

    [[nodiscard]] Token read() const;

    unsigned sampler_ = 0;
    Token token_{};
};

}  // namespace lightwell::gl
