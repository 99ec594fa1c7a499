#pragma once

#include <limits>

#include "plot/canvas/tint.hpp"
#include "plot/color/class_colors.hpp"
#include "plot/layers/boxes/box_label.hpp"
#include "plot/layers/boxes/box_outline.hpp"

namespace lightwell::plot {

/// A box's outline, or its label.
struct alignas(16) BoxShape {
    Rect bounds;
    Pixel color = 0;
    float line_width = 0;  ///< 0 for a label, which fills its bounds.
    BoxOutline outline{};
    BoxLabel label{};
    int pen = 0;
    int baseline = 0;

    [[nodiscard]] LIGHTWELL_PORTABLE bool touches(const Rect& tile) const {
        return line_width == 0 || outline.reaches(tile, -0.5F, line_width);
    }
};

/// Makes shapes from the top down, so that a pixel can stop at the first that is opaque: the labels
/// from the last to the first, and then the outlines.
struct MakeBoxShapes {
    BoxPlaces places;
    Typeset typeset;
    int labels;  ///< One for each box, or none.
    int text_size;
    int score_decimals;
    float line_width;
    Pixel color;  ///< Of a box with no class, or of all unless it `has_palette`.
    bool has_palette;
    ClassTable palette;

    LIGHTWELL_PORTABLE BoxShape operator()(int index) const {
        const BoxArrays& arrays = places.arrays;
        const std::int64_t box =
            arrays.boxes.columns - 1 - (index < labels ? index : index - labels);
        const BoxPlaces::Place place = places.find(box);
        if (place.bounds.empty()) {
            return {};
        }
        const double id = floor(number_of(arrays.classes, box));
        const bool has_own = has_palette && id >= 0 && id < 0x1p63;
        const Pixel own =
            has_own ? palette[static_cast<int>(static_cast<std::int64_t>(id) % palette.count)]
                    : color;
        if (index >= labels) {
            return {place.bounds, own, line_width, place.outline};
        }
        const int margin = (text_size + 2) / 4;
        const BoxLabel label = BoxLabel::of(typeset, id, number_of(arrays.scores, box),
                                            score_decimals, places.picture.width - 2 * margin);
        const Rect rect = beside(place.top, label.width + 2 * margin, text_size + margin + 1);
        return {.bounds = label.width > 0 ? rect : Rect{},
                .color = own,
                .label = label,
                .pen = rect.x + margin,
                .baseline = rect.y + text_size};
    }

private:
    LIGHTWELL_PORTABLE static double number_of(const Raster& array, std::int64_t box) {
        return array.columns > 0 ? value_at(array, 0, box)
                                 : std::numeric_limits<double>::quiet_NaN();
    }

    /// On top of what shows of the box, and moved into the picture where that has no room.
    [[nodiscard]] LIGHTWELL_PORTABLE Rect beside(Point corner, int width, int height) const {
        const auto left = static_cast<int>(corner.x);
        const auto top = static_cast<int>(corner.y);
        const auto fitted = [](int at, int room) { return std::max(std::min(at, room), 0); };
        return {fitted(left, places.picture.width - width),
                fitted(top >= height ? top - height : top, places.picture.height - height), width,
                height};
    }
};

struct PaintBoxShapes {
    using Ink = Tint;

    Canvas canvas;
    Typeset typeset;

    LIGHTWELL_PORTABLE void add(Strand<Tint>& strand, const BoxShape& shape) const {
        bool is_open = false;
        strand.within(shape.bounds,
                      [&](int at) { is_open = is_open || strand.inks[at].alpha < 1; });
        if (is_open) {
            const float opacity = static_cast<float>(alpha_of(shape.color)) / 255;
            shape.line_width > 0 ? add_outline(strand, shape, opacity)
                                 : add_label(strand, shape, opacity);
        }
    }

    LIGHTWELL_PORTABLE void finish(const Tint& ink, int x, int y) const { ink.paint(canvas, x, y); }

private:
    LIGHTWELL_PORTABLE static void put_under(Tint& ink, const Tint& below) {
        if (ink.alpha < 1) {
            ink = ink.over(below);
        }
    }

    LIGHTWELL_PORTABLE static void add_outline(Strand<Tint>& strand, const BoxShape& shape,
                                               float opacity) {
        const auto part = [](float depth) { return fminf(fmaxf(depth + 0.5F, 0), 1); };
        const BoxOutline outline = shape.outline;
        const float width = shape.line_width;
        const Pixel color = shape.color;
        strand.within(shape.bounds, [&](int at) {
            const float depth = outline.depth(strand.x, strand.y(at));
            put_under(strand.inks[at],
                      Tint::of(color, opacity * (part(depth) - part(depth - width))));
        });
    }

    /// The letters are walked once for all the strand's pixels.
    LIGHTWELL_PORTABLE void add_label(Strand<Tint>& strand, const BoxShape& shape,
                                      float opacity) const {
        std::array<unsigned, Strand<Tint>::length> coverages{};
        const int baseline = shape.baseline;
        shape.label.for_each_at(typeset, strand.x - shape.pen, [&](const Letter& letter, int x) {
            strand.for_each([&](int at) {
                const unsigned own = typeset.coverage(letter, x, strand.y(at) - baseline);
                coverages[at] = own > coverages[at] ? own : coverages[at];
            });
        });
        const Pixel text = text_on(shape.color);
        const Tint ground = Tint::of(shape.color, opacity);
        strand.within(shape.bounds, [&](int at) {
            put_under(strand.inks[at],
                      Tint::of(text, static_cast<float>(coverages[at]) / 255).over(ground));
        });
    }

    LIGHTWELL_PORTABLE static Pixel text_on(Pixel color) {
        const unsigned luma =
            3 * (color & 0xFFU) + 6 * (color >> 8 & 0xFFU) + (color >> 16 & 0xFFU);
        return luma > 1400 ? pack(0, 0, 0, 255) : pack(255, 255, 255, 255);
    }
};

}  // namespace lightwell::plot
