#include "view/frame/half_frame.hpp"

#include "kernel/for_each.hpp"

namespace lightwell::view {
namespace {

/// The frame is drawn in the figure's own memory, and then widened as its last step, while nothing
/// else can be using that.
class HalfTarget final : public Target, public plot::Overlay {
public:
    HalfTarget(Target& target, core::WorkMemory& bytes) : target_(target), bytes_(bytes) {}

    [[nodiscard]] std::optional<core::Queue> queue() const override { return target_.queue(); }

    void fill(const core::Queue& queue, Size size, const Paint& paint) override {
        bytes_.reserve(queue, std::int64_t{size.width} * size.height * 4);
        target_.fill(queue, {2 * size.width, size.height}, [&](const plot::Canvas& wide) {
            wide_ = wide;
            paint({bytes_.as<plot::Pixel>(), size.width, size.width, size.height});
        });
    }

    void draw(const plot::Surface& frame) override {
        kernel::for_each(
            frame.queue, {frame.canvas.width, frame.canvas.height},
            plot::ToHalfFrame{frame.deep_canvas(), reinterpret_cast<plot::HalfPixel*>(wide_.pixels),
                              wide_.pitch / 2});
    }

private:
    Target& target_;
    core::WorkMemory& bytes_;
    plot::Canvas wide_;
};

}  // namespace

void draw_in_halves(FrameSource::Frame& frame, Size size, plot::FrameOptions options,
                    Target& target) {
    HalfTarget halves(target, frame.byte_frame());
    options.overlay = &halves;
    options.is_half = true;
    frame.draw(size, options, halves);
}

}  // namespace lightwell::view
