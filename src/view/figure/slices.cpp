#include <lightwell/view/slices.hpp>

#include <exception>
#include <utility>

#include "core/errors.hpp"
#include "plot/data/slicing.hpp"
#include "view/figure/figure_state.hpp"

namespace lightwell {

struct Slices::State {
    std::vector<std::shared_ptr<view::Control>> sliders;
    plot::FurtherAxes axes;
};

struct Slices::Whole::Offer {
    Offer(const std::shared_ptr<const State>& its_state, const ArrayView& its_array)
        : state(its_state), array({its_state, &its_state->axes}, its_array) {}

    std::shared_ptr<const State> state;
    plot::WholeArray array;
    int exceptions = std::uncaught_exceptions();
};

Slices::Whole::Whole(std::unique_ptr<Offer> offer) : offer_(std::move(offer)) {}

Slices::Whole::~Whole() {
    // An array that the layer has refused changes nothing.
    if (std::uncaught_exceptions() == offer_->exceptions) {
        const std::int64_t* length = offer_->array.shape().begin();
        for (const auto& slider : offer_->state->sliders) {
            slider->set_high(static_cast<double>(*length++ - 1));
        }
    }
}

Slices::Whole::operator ArrayView() const {
    return offer_->array.first_slice();
}

Slices::Slices(const Figure& figure, const std::vector<std::string>& names) {
    if (names.empty() || std::ssize(names) > plot::FurtherAxes::most) {
        core::fail(ErrorKind::invalid_argument, "sliders can take 1 to {} axes of an array, not {}",
                   plot::FurtherAxes::most, names.size());
    }
    std::vector<view::Control::Design> designs;
    designs.reserve(names.size());
    for (const std::string& name : names) {
        designs.push_back({view::Control::Kind::slider, name, {0, 0, {.whole = true}}});
    }
    const auto added = view::FigureAccess::state(figure).controls.add(std::move(designs));
    const auto state = std::make_shared<State>();
    state->sliders.assign(added.begin(), added.end());
    const auto position = [sliders = std::span(state->sliders)] {
        std::array<std::int64_t, plot::FurtherAxes::most> index{};
        std::ranges::transform(sliders, index.begin(), [](const auto& slider) {
            return static_cast<std::int64_t>(slider->value());
        });
        return Dims(std::span(index).first(sliders.size()));
    };
    state->axes = {static_cast<int>(names.size()), position};
    state_ = state;
}

Slices::Whole Slices::of(const ArrayView& array) const {
    return Whole(std::make_unique<Whole::Offer>(state_, array));
}

Slider Slices::slider(int axis) const {
    if (axis < 0 || axis >= state_->axes.count) {
        core::fail(ErrorKind::invalid_argument,
                   "there are sliders for axes 0 to {}, and none for {}", state_->axes.count - 1,
                   axis);
    }
    return Slider(state_->sliders[axis]);
}

}  // namespace lightwell
