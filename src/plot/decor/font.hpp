#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "core/work_memory.hpp"
#include "plot/data/cached.hpp"
#include "plot/decor/mark.hpp"

struct FT_LibraryRec_;  // NOLINT(readability-identifier-naming)
struct FT_FaceRec_;     // NOLINT(readability-identifier-naming)

namespace lightwell::plot {

/// The embedded font. It draws each glyph once, into an atlas that follows it to the device.
class Font {
public:
    /// A glyph can start at this many places within a pixel, which keeps small text evenly spaced.
    static constexpr int phases = 4;

    Font() = default;
    ~Font();
    Font(const Font&) = delete;
    Font& operator=(const Font&) = delete;

    /// `size` is the em in pixels. A character that the font lacks is an empty box.
    [[nodiscard]] const Glyph& glyph(char32_t character, int size, int phase = 0);
    [[nodiscard]] float kerning(char32_t left, char32_t right, int size);
    [[nodiscard]] int digit_height(int size) { return glyph(U'1', size).top; }

    /// Forgets every glyph if the atlas has grown large. Marks of an earlier generation are void.
    void trim();
    [[nodiscard]] int generation() const { return generation_; }

    [[nodiscard]] const std::uint8_t* atlas(const core::Queue& queue);

private:
    [[nodiscard]] FT_FaceRec_* face();

    FT_LibraryRec_* library_ = nullptr;
    FT_FaceRec_* face_ = nullptr;
    int generation_ = 0;
    std::map<std::tuple<char32_t, int, int>, Glyph> glyphs_;
    std::vector<std::uint8_t> atlas_;
    core::WorkMemory device_atlas_;
    Cached<core::CudaContext> atlas_is_in_;
};

}  // namespace lightwell::plot
