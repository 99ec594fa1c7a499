#pragma once

#include <algorithm>

#include "plot/color/color_scale.hpp"
#include "plot/layers/arrows/streamline_chooser.hpp"
#include "plot/reduce/magnitude.hpp"

namespace lightwell::plot {

/// Turns each cell's vector into floats, whatever its size.
struct MapFlow {
    const Point* vectors;
    const SharedRange* speeds;
    Point gains;
    Flow* cells;

    LIGHTWELL_PORTABLE void operator()(std::int64_t cell, std::int64_t /*row*/) const {
        const Point vector = vectors[cell];
        const double speed = magnitude(vector.x, vector.y);
        const double greatest = speeds->get().high;
        const auto scaled = [&](double value) {
            return greatest > 0 ? static_cast<float>(value / greatest * Flow::fastest) : 0;
        };
        cells[cell] = std::isfinite(speed) ? Flow{scaled(vector.x * gains.x),
                                                  scaled(vector.y * gains.y), scaled(speed), 1}
                                           : Flow{};
    }
};

/// For each pixel, the most that any shape covers of it, up to 255, so that their order does not
/// matter. It takes a whole word, which a GPU's thread can raise without waiting for an answer.
struct StreamlineMask {
    std::uint32_t* words;
    int width;
    int height;

    [[nodiscard]] LIGHTWELL_PORTABLE unsigned at(std::int64_t x, std::int64_t y) const {
        return words[y * width + x];
    }

    /// `coverage(pixel's centre)` is at most 1, and is not positive beyond `reach` of two places.
    template <class Coverage>
    LIGHTWELL_PORTABLE void stamp(FlowPoint one, FlowPoint other, float reach,
                                  const Coverage& coverage) const {
        const int left = held(fminf(one.x, other.x) - reach, width);
        const int right = held(fmaxf(one.x, other.x) + reach, width);
        const int bottom = held(fmaxf(one.y, other.y) + reach, height);
        for (int y = held(fminf(one.y, other.y) - reach, height); y < bottom; ++y) {
            for (int x = left; x < right; ++x) {
                const FlowPoint centre{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
                if (const float level = coverage(centre) * 255 + 0.5F; level >= 1) {
                    raise(words + std::int64_t{y} * width + x, static_cast<unsigned>(level));
                }
            }
        }
    }

private:
    LIGHTWELL_PORTABLE static void raise(std::uint32_t* word, unsigned level) {
#ifdef __CUDA_ARCH__
        atomicMax(word, level);
#else
        kernel::raise_byte(word, 0, level);
#endif
    }

    /// How many of `count` pixels have their centres before a place.
    LIGHTWELL_PORTABLE static int held(float place, int count) {
        return static_cast<int>(fminf(fmaxf(place + 0.5F, 0), static_cast<float>(count)));
    }
};

/// Draws the kept lines. A row of the grid takes a seed, and its lanes share that line's steps.
struct StampStreamlines {
    static constexpr int lanes = 256;

    StreamlineTracer tracer;
    const KeptStreamline* kept;
    StreamlineMask mask;
    float half_width;
    float head_length;

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t seed) const {
        const auto [steps, is_closed] = kept[seed];
        if (steps.ahead + steps.behind == 0) {
            return;
        }
        const FlowPoint* line = tracer.line(static_cast<int>(seed));
        for (int index = static_cast<int>(lane) - steps.behind; index <= steps.ahead;
             index += lanes) {
            if (index < steps.ahead || is_closed) {
                stamp_step(line[index], line[index < steps.ahead ? index + 1 : -steps.behind]);
            }
            if (has_head(steps, index)) {
                stamp_head(line[index]);
            }
        }
    }

private:
    /// Heads are counted from the seed, so that they stay where they are while a line's ends move.
    [[nodiscard]] LIGHTWELL_PORTABLE bool has_head(StreamlineSteps steps, int index) const {
        constexpr float spacings_apart = 12;
        const int apart = static_cast<int>(spacings_apart * tracer.seeds.spacing / tracer.step);
        // The seed's own moves to keep off the ends, and the others are left out there.
        const int margin = std::min(apart / 6, (steps.ahead + steps.behind) / 2);
        const int first = margin - steps.behind;
        const int last = steps.ahead - margin;
        return head_length > 0 && (index == std::min(std::max(first, 0), last) ||
                                   (index % apart == 0 && index >= first && index <= last));
    }

    /// A cubic that leaves and arrives with the flow, as three straight pieces.
    LIGHTWELL_PORTABLE void stamp_step(FlowPoint start, FlowPoint end) const {
        const FlowPoint chord = end - start;
        const float length = sqrtf(chord.squared());
        const auto bend = [&](FlowPoint place) {
            const FlowPoint along = tracer.flow.at(place).direction() * length;
            return along.dot(chord) > 0 ? (along - chord) * (2.0F / 27) : FlowPoint{};
        };
        const FlowPoint leaving = bend(start);
        const FlowPoint arriving = bend(end);
        const FlowPoint one_third = start + chord * (1.0F / 3) + leaving * 2 - arriving;
        const FlowPoint two_thirds = end - chord * (1.0F / 3) + leaving - arriving * 2;
        stamp_piece(start, one_third);
        stamp_piece(one_third, two_thirds);
        stamp_piece(two_thirds, end);
    }

    LIGHTWELL_PORTABLE void stamp_piece(FlowPoint start, FlowPoint end) const {
        // A line under a pixel wide is a fainter one.
        const float reach = fmaxf(half_width, 0.5F) + 0.5F;
        const float strength = fminf(2 * half_width, 1);
        mask.stamp(start, end, reach, [&](FlowPoint pixel) {
            return fminf(reach - sqrtf(pixel.squared_from(start, end)), 1) * strength;
        });
    }

    LIGHTWELL_PORTABLE void stamp_head(FlowPoint centre) const {
        // The sine and cosine of half the angle at the tip, as for arrows.
        constexpr float sine = 0.3714F;
        constexpr float cosine = 0.9285F;
        const FlowPoint along = tracer.flow.at(centre).direction();
        if (along.squared() == 0) {
            return;
        }
        const FlowPoint tip = centre + along * (0.6F * head_length);
        mask.stamp(centre, centre, 0.6F * head_length + 1.5F, [&](FlowPoint pixel) {
            const float to_tip = (tip - pixel).dot(along);
            const float aside = fabsf((tip - pixel).dot({along.y, -along.x}));
            return fminf(fminf(to_tip * sine - aside * cosine, head_length - to_tip) + 0.5F, 1);
        });
    }
};

/// Colours the mask, except where the field is missing.
struct PaintStreamlines {
    Canvas canvas;
    StreamlineMask mask;
    FlowMap flow;
    const SharedRange* speeds;
    ColorScale colors;  ///< With no table, every line has `color`.
    Pixel color;
    unsigned opacity;

    struct Prepared {
        Normalizer normalizer;
        Extremes<double> speeds;
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Prepared prepare() const {
        return {colors.table != nullptr ? colors.normalizer() : Normalizer{}, speeds->get()};
    }

    LIGHTWELL_PORTABLE void operator()(const Prepared& prepared, std::int64_t x,
                                       std::int64_t y) const {
        const unsigned coverage = mask.at(x, y);
        if (coverage == 0) {
            return;
        }
        const Flow here = flow.at({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
        if (here.weight == 0) {
            return;
        }
        Pixel paint = color;
        if (colors.table != nullptr) {
            // Rounding must not take it past the ends of the colours.
            const auto [least, greatest] = prepared.speeds;
            const double speed = here.speed / here.weight * (1 / Flow::fastest) * greatest;
            paint = colors.color(prepared.normalizer.index(fmin(fmax(speed, least), greatest)));
        }
        canvas.blend(x, y, with_coverage(with_coverage(paint, opacity), coverage));
    }
};

}  // namespace lightwell::plot
