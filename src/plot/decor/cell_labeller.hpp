#pragma once

#include <tuple>
#include <vector>

#include "plot/decor/cell_label_kernels.hpp"
#include "plot/decor/font.hpp"

namespace lightwell::plot {

/// Writes a label in the corner of each cell of a grid, as large as the cells allow.
class CellLabeller final : public CellLabelWriter {
public:
    /// The font is used only by `write`.
    explicit CellLabeller(Font& font) : font_(font) {}

    void write(const Surface& surface, const CellLabels& labels) override;

private:
    /// Sets the texts from `first` to `past_last` in type, on the device.
    void typeset(const core::Queue& queue, const std::vector<std::string>& texts,
                 std::int64_t first, std::int64_t past_last, int size);
    void add_letters(std::string_view text, int size);

    Font& font_;
    /// By the texts, the part of them, the size, the font's generation and the device.
    Cached<std::tuple<LabelTexts, std::int64_t, std::int64_t, int, int, core::CudaContext>> set_;
    std::vector<WriteCellLabels::Letter> letters_;
    std::vector<int> starts_;
    core::WorkMemory device_letters_;
    core::WorkMemory device_starts_;
};

}  // namespace lightwell::plot
