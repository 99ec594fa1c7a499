#include <lightwell/view/offscreen.hpp>

#include "core/errors.hpp"
#include "view/opengl/offscreen_sink.hpp"

namespace lightwell {

Offscreen::Offscreen(const Figure& figure)
    : state_(std::make_unique<view::OffscreenSink>(figure, view::FrameSource::Pause::ignored)) {}

Offscreen::~Offscreen() = default;
Offscreen::Offscreen(Offscreen&& other) noexcept = default;
Offscreen& Offscreen::operator=(Offscreen&& other) noexcept = default;

view::OffscreenSink& Offscreen::state() const {
    if (!state_) {
        core::fail(ErrorKind::misuse, "this offscreen view was moved from");
    }
    return *state_;
}

void Offscreen::present() {
    state().present();
}

Array Offscreen::read() const {
    return state().window().read();
}

Route Offscreen::route() const {
    return state().window().route();
}

gl::Context Offscreen::context() const {
    return state().window().context();
}

}  // namespace lightwell
