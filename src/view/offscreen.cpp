#include <lightwell/view/offscreen.hpp>

#include <algorithm>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "gl/guards.hpp"
#include "view/blitter.hpp"
#include "view/figure_state.hpp"
#include "view/frame_feed.hpp"

namespace lightwell {
namespace view {

struct OffscreenState {
    explicit OffscreenState(const Figure& shown)
        : figure(shown), context(gl::Context::headless(shown.device())) {
        const gl::CurrentScope scope(context);
        feed.emplace(context);
        blitter.emplace(context);
        framebuffer = gl::Object(context, gl::ObjectKind::framebuffer);
        color = gl::Object(context, gl::ObjectKind::renderbuffer);
    }

    /// The framebuffer must be bound.
    void resize(Size wanted) {
        blitter->check_size(wanted);
        size = {};
        const gl::ErrorScope errors;
        const gl::Bound bound(GL_RENDERBUFFER, color.name());
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, wanted.width, wanted.height);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  color.name());
        errors.check("allocate a framebuffer");
        core::count_allocation();
        size = wanted;
    }

    Figure figure;
    gl::Context context;
    gl::Object framebuffer;
    gl::Object color;
    std::optional<FrameFeed> feed;
    std::optional<Blitter> blitter;
    Size size;
};

}  // namespace view

Offscreen::Offscreen(const Figure& figure)
    : state_(std::make_unique<view::OffscreenState>(figure)) {}

Offscreen::~Offscreen() = default;
Offscreen::Offscreen(Offscreen&& other) noexcept = default;
Offscreen& Offscreen::operator=(Offscreen&& other) noexcept = default;

view::OffscreenState& Offscreen::state() const {
    if (!state_) {
        core::fail(ErrorKind::misuse, "this offscreen view was moved from");
    }
    return *state_;
}

void Offscreen::present() {
    const core::TraceRange trace("present");
    view::OffscreenState& self = state();
    plot::Scene& scene = view::FigureAccess::scene(self.figure);
    const auto lock = scene.lock();
    const Size size = scene.size();
    const gl::CurrentScope scope(self.context);
    const gl::Bound bound(GL_DRAW_FRAMEBUFFER, self.framebuffer.name());
    if (size != self.size) {
        self.resize(size);
    }
    self.feed->draw(scene, size, {});
    self.blitter->blit(self.feed->take(), size);
}

Array Offscreen::read() const {
    const view::OffscreenState& self = state();
    (void)route();
    const auto [width, height] = self.size;
    Array frame(DType::uint8, {height, width, 4});
    const gl::CurrentScope scope(self.context);
    const gl::ErrorScope errors;
    const gl::Bound bound(GL_READ_FRAMEBUFFER, self.framebuffer.name());
    const gl::PixelStore store(gl::PixelDirection::pack, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, frame.data());
    errors.check("read the framebuffer");
    core::count_host_wait();
    core::count_host_bytes(frame.size_in_bytes());

    // OpenGL's row 0 is at the bottom.
    auto* pixels = static_cast<plot::Pixel*>(frame.data());
    for (std::int64_t top = 0, bottom = height - 1; top < bottom; ++top, --bottom) {
        std::swap_ranges(pixels + top * width, pixels + (top + 1) * width, pixels + bottom * width);
    }
    return frame;
}

Route Offscreen::route() const {
    return state().feed->route();
}

gl::Context Offscreen::context() const {
    return state().context;
}

}  // namespace lightwell
