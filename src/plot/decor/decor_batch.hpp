#pragma once

#include <utility>
#include <vector>

#include "plot/decor/color_bar.hpp"
#include "plot/decor/wheel_key.hpp"
#include "plot/layer.hpp"

namespace lightwell::plot {

/// The decoration of all a frame's panels. A launch takes longer than drawing a panel's marks does,
/// so they share a few.
class DecorBatch {
public:
    explicit DecorBatch(Font& font) : font_(font) {}

    void clear();
    /// Takes lists whose marks are clear of one another's.
    [[nodiscard]] MarkBatch& marks() { return marks_; }
    /// The same, for those that go under all of those.
    [[nodiscard]] MarkBatch& grids() { return grids_; }
    /// The bar must not change until `draw`.
    void add(ColorBar& bar, const ColorScale& scale) { bars_.emplace_back(&bar, scale); }
    void add(WheelKey& wheel) { wheels_.push_back(&wheel); }

    void draw(const Surface& frame, const Metrics& metrics);

private:
    /// Paints the bars, and adds their labels to the marks.
    void start_bars(const Surface& frame);

    Font& font_;
    MarkBatch grids_;
    MarkBatch marks_;
    std::vector<std::pair<ColorBar*, ColorScale>> bars_;
    std::vector<WheelKey*> wheels_;
    Lettering lettering_{};
    Cached<std::pair<Metrics, int>> lettered_;  ///< And by the font's generation.
    core::WorkMemory label_marks_;
};

}  // namespace lightwell::plot
