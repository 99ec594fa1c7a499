#pragma once

#include <vector>

#include "plot/decor/font.hpp"

namespace lightwell::plot {

/// Marks from many lists, drawn with one launch for each pass. No two marks of a pass may overlap.
class MarkBatch {
public:
    void clear();
    void add(std::size_t pass, const MarkRun& run);
    /// How many passes have marks.
    [[nodiscard]] std::size_t depth() const { return depth_; }

    /// Later passes cover earlier ones.
    void draw(const core::Queue& queue, const Canvas& canvas, Font& font) const;

private:
    std::vector<std::vector<MarkRun>> passes_;
    std::size_t depth_ = 0;
};

}  // namespace lightwell::plot
