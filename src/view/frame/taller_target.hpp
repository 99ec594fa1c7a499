#pragma once

#include "view/frame/frame_source.hpp"

namespace lightwell::view {

/// Gives a figure the top of another target's frame. The rows below that are for an overlay.
class TallerTarget final : public Target {
public:
    TallerTarget(Target& target, Size whole) : target_(target), whole_(whole) {}

    [[nodiscard]] std::optional<core::Queue> queue() const override { return target_.queue(); }

    void fill(const core::Queue& queue, Size size, const Paint& paint) override {
        target_.fill(queue, whole_, [&](const plot::Canvas& canvas) {
            paint(canvas.part({0, 0, size.width, size.height}));
        });
    }

private:
    Target& target_;
    Size whole_;
};

}  // namespace lightwell::view
