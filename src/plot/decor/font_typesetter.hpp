#pragma once

#include <tuple>
#include <vector>

#include "plot/decor/font.hpp"
#include "plot/xy/typeset.hpp"

namespace lightwell::plot {

/// Sets texts in a figure's font, and keeps the last on the device.
class FontTypesetter final : public Typesetter {
public:
    /// The font is used only by `set`.
    explicit FontTypesetter(Font& font) : font_(font) {}

    [[nodiscard]] Typeset set(const core::Queue& queue, const LabelTexts& texts, std::int64_t first,
                              std::int64_t past_last, int size) override;

private:
    void add_letter(const Glyph& glyph, double step);
    void add_letters(std::string_view text, int size);

    Font& font_;
    /// By the texts, the part of them, the size, the font's generation and the device.
    Cached<std::tuple<LabelTexts, std::int64_t, std::int64_t, int, int, core::CudaContext>> set_;
    std::vector<Letter> letters_;
    std::vector<int> starts_;
    core::WorkMemory device_letters_;
    core::WorkMemory device_starts_;
};

}  // namespace lightwell::plot
