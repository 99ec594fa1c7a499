#pragma once

#include "plot/decor/font_typesetter.hpp"
#include "plot/xy/cell_labels.hpp"

namespace lightwell::plot {

/// Writes a label in the corner of each cell of a grid, as large as the cells allow.
class CellLabeller final : public CellLabelWriter {
public:
    /// The font is used only by `write`.
    explicit CellLabeller(Font& font) : typesetter_(font) {}

    void write(const Surface& surface, const CellLabels& labels) override;

private:
    FontTypesetter typesetter_;
};

}  // namespace lightwell::plot
