#pragma once

#include <cstdint>
#include <memory>

#include <lightwell/share/route.hpp>
#include <lightwell/view/figure.hpp>

namespace lightwell {

namespace view {
struct TextureSinkState;
}

struct TextureSinkOptions {
    /// False puts the picture's top in row 0, as Dear ImGui expects. True puts it in the last row,
    /// which OpenGL's own coordinates show at the top.
    bool flip = false;
    /// The screen's density, from 0.25 to 16. It multiplies the figure's own scale.
    double scale = 1;
    /// Gives a bare figure its theme's background, where it would be transparent.
    bool opaque = false;
};

/// Draws a figure into a texture of your own OpenGL program. Use it where its context is current;
/// it may be destroyed anywhere. Your GL state and unread errors stay as they are.
class TextureSink {
public:
    /// `gl_texture` is a GL_TEXTURE_2D of the current context, and stays yours. Any colour format
    /// but the integer ones will do, and it needs no storage until `draw`.
    TextureSink(const Figure& figure, std::uint32_t gl_texture,
                const TextureSinkOptions& options = {});
    ~TextureSink();
    TextureSink(TextureSink&& other) noexcept;
    TextureSink& operator=(TextureSink&& other) noexcept;

    /// Fills level 0, at the size that it has now, with the figure as it is now, and returns that
    /// size. Later GL commands see the picture. It waits for a GPU only as `Figure::render` does.
    /// Throws `misuse` if the texture was deleted.
    Size draw();

    /// For when the window moves to another screen.
    void set_scale(double scale);

    /// How the last frame reached OpenGL. Throws `misuse` before the first.
    [[nodiscard]] Route route() const;

private:
    [[nodiscard]] view::TextureSinkState& state() const;

    std::unique_ptr<view::TextureSinkState> state_;
};

}  // namespace lightwell
