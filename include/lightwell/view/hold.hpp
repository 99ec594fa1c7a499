#pragma once

#include <memory>

namespace lightwell {

namespace plot {
struct SceneSync;
}

/// From `Figure::hold`. While it lives, the changes that the thread which made it makes to the
/// figure are set aside, and every frame shows the figure as it was. They show together once that
/// thread's last hold has ended, by an exception too.
///
/// Neither end waits, except that a step which replaces or removes borrowed arrays ends by waiting
/// for any frame that is reading them. Until then the old arrays are still borrowed.
class [[nodiscard]] FigureHold {
public:
    ~FigureHold();
    FigureHold(FigureHold&& other) noexcept;
    /// Ends the hold that it had.
    FigureHold& operator=(FigureHold&& other) noexcept;

private:
    friend class Figure;
    struct State;
    explicit FigureHold(std::shared_ptr<plot::SceneSync> sync);

    std::unique_ptr<State> state_;
};

}  // namespace lightwell
