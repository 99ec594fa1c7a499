#include "plot/decor/font.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <bit>

#include "core/errors.hpp"

// The build finds the font's file, and the assembler takes it in whole.
asm(".pushsection .rodata\n"
    ".balign 16\n"
    "lightwell_font_begin: .incbin \"" LIGHTWELL_FONT_FILE
    "\"\n"
    "lightwell_font_end:\n"
    ".popsection\n");

extern "C" {
[[gnu::visibility("hidden")]] extern const unsigned char lightwell_font_begin[];  // NOLINT
[[gnu::visibility("hidden")]] extern const unsigned char lightwell_font_end[];    // NOLINT
}

namespace lightwell::plot {
namespace {

void check(FT_Error error) {
    if (error != 0) {
        core::fail(error == FT_Err_Out_Of_Memory ? ErrorKind::out_of_memory : ErrorKind::graphics,
                   "cannot draw text: FreeType error {}", error);
    }
}

}  // namespace

Font::~Font() {
    if (library_ != nullptr) {
        FT_Done_FreeType(library_);
    }
}

FT_Face Font::face() {
    if (library_ == nullptr) {
        check(FT_Init_FreeType(&library_));
    }
    if (face_ == nullptr) {
        const auto size = reinterpret_cast<std::intptr_t>(lightwell_font_end) -
                          reinterpret_cast<std::intptr_t>(lightwell_font_begin);
        check(FT_New_Memory_Face(library_, lightwell_font_begin, size, 0, &face_));
    }
    return face_;
}

const Glyph& Font::glyph(char32_t character, int size, int phase) {
    constexpr int too_large_to_need_phases = 64;
    constexpr std::size_t most_bytes = std::size_t{256} << 20;
    phase = size < too_large_to_need_phases ? phase : 0;
    const std::tuple key{character, size, phase};
    if (const auto found = glyphs_.find(key); found != glyphs_.end()) {
        return found->second;
    }
    if (atlas_.size() > most_bytes) {
        core::fail(ErrorKind::too_large,
                   "a figure's text needs over 256 MiB of glyphs; make it smaller");
    }
    FT_Vector shift{phase * 64 / phases, 0};
    check(FT_Set_Pixel_Sizes(face(), 0, size));
    FT_Set_Transform(face_, nullptr, &shift);
    // Light hinting snaps heights to pixels, for sharpness, and leaves widths as designed.
    check(
        FT_Load_Char(face_, character, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP));
    const FT_GlyphSlotRec& slot = *face_->glyph;
    const Glyph drawn{.offset = static_cast<int>(atlas_.size()),
                      .width = static_cast<int>(slot.bitmap.width),
                      .height = static_cast<int>(slot.bitmap.rows),
                      .left = slot.bitmap_left,
                      .top = slot.bitmap_top,
                      .advance = static_cast<float>(slot.linearHoriAdvance) / 65536};
    atlas_is_in_.forget();
    for (std::ptrdiff_t y = 0; y < drawn.height; ++y) {
        const std::uint8_t* row = slot.bitmap.buffer + y * slot.bitmap.pitch;
        atlas_.insert(atlas_.end(), row, row + drawn.width);
    }
    return glyphs_[key] = drawn;
}

float Font::kerning(char32_t left, char32_t right, int size) {
    FT_Vector kerning{};
    FT_Face font = face();
    check(FT_Get_Kerning(font, FT_Get_Char_Index(font, left), FT_Get_Char_Index(font, right),
                         FT_KERNING_UNSCALED, &kerning));
    return static_cast<float>(kerning.x * size) / static_cast<float>(font->units_per_EM);
}

void Font::trim() {
    constexpr std::size_t most_bytes = std::size_t{4} << 20;
    if (atlas_.size() > most_bytes) {
        glyphs_.clear();
        atlas_.clear();
        ++generation_;
    }
}

const std::uint8_t* Font::atlas(const core::Queue& queue) {
    atlas_is_in_.update(queue.context, [&] {
        // With room to spare, so that a label's new character does not cost an allocation.
        const std::size_t room = std::bit_ceil(2 * atlas_.size() + 32768);
        const auto bytes = static_cast<std::int64_t>(atlas_.size());
        device_atlas_.reserve(queue, bytes <= device_atlas_.size() && device_atlas_.size() > 0
                                         ? device_atlas_.size()
                                         : static_cast<std::int64_t>(room));
        core::upload_table(queue, device_atlas_.data(), atlas_.data(), bytes);
    });
    return device_atlas_.as<std::uint8_t>();
}

}  // namespace lightwell::plot
