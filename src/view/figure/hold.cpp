#include <lightwell/view/hold.hpp>

#include <utility>

#include "view/figure/figure_state.hpp"

namespace lightwell {

struct FigureHold::State {
    explicit State(std::shared_ptr<plot::SceneSync> its_sync)
        : sync(std::move(its_sync)), step(*sync) {}

    std::shared_ptr<plot::SceneSync> sync;
    plot::SceneSync::StepScope step;
};

FigureHold::FigureHold(std::shared_ptr<plot::SceneSync> sync)
    : state_(std::make_unique<State>(std::move(sync))) {}

FigureHold::~FigureHold() = default;
FigureHold::FigureHold(FigureHold&& other) noexcept = default;
FigureHold& FigureHold::operator=(FigureHold&& other) noexcept = default;

Figure::Hold Figure::hold() {
    return Hold(state_->scene.sync());
}

}  // namespace lightwell
