#pragma once

#include "plot/layers/band/band_samples.hpp"

namespace lightwell::plot {

/// How far a band reaches in a slice of the axes. Both only rise, and are zero where it is absent.
struct alignas(16) BandSlice {
    /// Several to a column of pixels, which smooths steep edges.
    static constexpr int per_pixel = 4;
    /// Of a pixel's height.
    static constexpr int steps = 64;

    std::uint64_t top = 0;     ///< In steps up from the bottom of the axes.
    std::uint64_t bottom = 0;  ///< In steps down from their top.
};

/// Widens each slice by the pieces of the band that cross it. A piece runs from one sample to the
/// next. Its grid is (lane, group of pieces).
struct TraceBand {
    BandSamples samples;
    AxisTransform x;  ///< To slices.
    AxisTransform y;  ///< To steps.
    int slice_count;
    int height;  ///< In steps.
    BandSlice* slices;
    /// Either so many lanes share the slices of one piece, or they take pieces side by side.
    int sharers = 1;
    int abreast = 1;
    int pieces_a_lane = 1;

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t group) const {
        const int share = sharers > 1 ? static_cast<int>(lane) : 0;
        std::int64_t index = group * abreast * pieces_a_lane + (sharers > 1 ? 0 : lane);
        Run run;
        for (int turn = 0; turn < pieces_a_lane && index < samples.count();
             ++turn, index += abreast) {
            BandSample from;
            if (!place(index, from)) {
                continue;
            }
            BandSample to;
            if (index + 1 == samples.count() || !place(index + 1, to)) {
                if (index > 0 && place(index - 1, to)) {
                    continue;
                }
                to = from;  // A sample between gaps is a sliver.
            }
            if (from.x > to.x) {
                const BandSample right = from;
                from = to;
                to = right;
            }
            cross(from, to, share, run);
        }
        publish(run);
    }

private:
    /// Pieces in one slice, as most of a long band's are, reach memory together.
    struct Run {
        int slice = 0;
        Extremes<double> reach;
    };

    /// Far outside the axes, but with finite differences. What a log axis lacks goes to its start.
    [[nodiscard]] LIGHTWELL_PORTABLE static double placed(const AxisTransform& axis, double value) {
        constexpr double far = 1e300;
        const double place = has_place(value, axis.scale) ? axis(value) : -far * axis.gain;
        return place > -far ? (place < far ? place : far) : -far;
    }

    LIGHTWELL_PORTABLE bool place(std::int64_t index, BandSample& result) const {
        const BandSample sample = samples.at(index);
        result = {placed(x, sample.x), placed(y, sample.low), placed(y, sample.high)};
        return sample.is_whole() && has_place(sample.x, x.scale);
    }

    LIGHTWELL_PORTABLE void cross(const BandSample& left, const BandSample& right, int share,
                                  Run& run) const {
        if (right.x < 0 || left.x > slice_count) {
            return;
        }
        const int end = slice_count - 1;
        const int first = left.x > 0 ? (left.x < end ? static_cast<int>(left.x) : end) : 0;
        // A piece that ends on a slice's edge does not enter it.
        const int last = right.x <= end ? static_cast<int>(ceil(right.x)) - 1 : end;
        for (int slice = first + share; slice <= last || slice == first; slice += sharers) {
            if (slice != run.slice) {
                publish(run);
                run = {slice, {}};
            }
            include(run, left.x >= slice ? left : between(left, right, slice));
            include(run, right.x <= slice + 1 ? right : between(left, right, slice + 1));
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static BandSample between(const BandSample& left,
                                                               const BandSample& right, double at) {
        const double part = (at - left.x) / (right.x - left.x);
        return {at, left.low * (1 - part) + right.low * part,
                left.high * (1 - part) + right.high * part};
    }

    LIGHTWELL_PORTABLE static void include(Run& run, const BandSample& sample) {
        run.reach.widen(sample.low, sample.low);
        run.reach.widen(sample.high, sample.high);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int whole_steps(double place) const {
        return place > 0 ? (place < height ? static_cast<int>(rint(place)) : height) : 0;
    }

    LIGHTWELL_PORTABLE void publish(const Run& run) const {
        if (!run.reach.empty()) {
            kernel::raise_to(&slices[run.slice].top, whole_steps(run.reach.high));
            kernel::raise_to(&slices[run.slice].bottom, height - whole_steps(run.reach.low));
        }
    }
};

struct ShadeBand {
    Canvas canvas;
    const BandSlice* slices;
    Pixel color;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        constexpr int steps = BandSlice::steps;
        const int from_top = static_cast<int>(y) * steps;
        const int from_bottom = (canvas.height - 1) * steps - from_top;
        int covered = 0;
        for (int index = 0; index < BandSlice::per_pixel; ++index) {
            const BandSlice slice = slices[x * BandSlice::per_pixel + index];
            const int overlap = within_pixel(static_cast<int>(slice.top) - from_bottom) +
                                within_pixel(static_cast<int>(slice.bottom) - from_top) - steps;
            covered += overlap > 0 ? overlap : 0;
        }
        if (covered > 0) {
            constexpr int whole = steps * BandSlice::per_pixel;
            canvas.blend(x, y, with_coverage(color, (covered * 255 + whole / 2) / whole));
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE static int within_pixel(int steps) {
        return steps > 0 ? (steps < BandSlice::steps ? steps : BandSlice::steps) : 0;
    }
};

/// Finds the box around each stretch of samples. Its grid is (lane, stretch).
struct BoxStretches {
    BandSamples samples;
    std::int64_t length;
    int lanes;
    SharedBounds* boxes;

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t stretch) const {
        const std::int64_t past = (stretch + 1) * length;
        Extremes<double> x;
        Extremes<double> y;
        for (std::int64_t index = past - length + lane; index < past && index < samples.count();
             index += lanes) {
            if (const BandSample sample = samples.at(index); sample.is_whole()) {
                x.widen(sample.x, sample.x);
                y.widen(sample.low, sample.low);
                y.widen(sample.high, sample.high);
            }
        }
        boxes[stretch].x.include(x);
        boxes[stretch].y.include(y);
    }
};

/// Writes a sample for each side of each box. An empty box has infinite sides, and so makes a gap.
struct SampleBoxes {
    const SharedBounds* boxes;
    BandSample* samples;

    LIGHTWELL_PORTABLE void operator()(std::int64_t stretch, std::int64_t /*y*/) const {
        const Extremes<double> x = boxes[stretch].x.get();
        const Extremes<double> y = boxes[stretch].y.get();
        const bool runs_backwards = stretch > 0 && boxes[stretch - 1].x.get().high > x.high;
        samples[2 * stretch] = {runs_backwards ? x.high : x.low, y.low, y.high};
        samples[2 * stretch + 1] = {runs_backwards ? x.low : x.high, y.low, y.high};
    }
};

}  // namespace lightwell::plot
