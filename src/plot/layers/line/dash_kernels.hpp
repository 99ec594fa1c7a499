#pragma once

#include <lightwell/plot/line_options.hpp>

#include "plot/layers/line/trace_kernels.hpp"

namespace lightwell::plot {

/// Where the middle of the pen is down, in pixels along the line: from 0 to `dash` and at `dot`,
/// in every period. Its round ends add half a width on each side.
struct DashPattern {
    float dash;
    float dot;
    float period;

    [[nodiscard]] static DashPattern of(Dashes dashes, double width) {
        // Any finer, and the pen's soft edge would close the breaks.
        const auto unit = static_cast<float>(std::max(width, 1.5));
        if (dashes == Dashes::dotted) {
            return {0, 3 * unit, 3 * unit};
        }
        return dashes == Dashes::dashed ? DashPattern{3.5F * unit, 7 * unit, 7 * unit}
                                        : DashPattern{4 * unit, 7 * unit, 10 * unit};
    }
};

/// The ink of one link, as `Unbroken` describes.
struct Broken {
    DashPattern pattern;
    float start;
    float length;

    LIGHTWELL_PORTABLE Broken(DashPattern its_pattern, double distance, double its_length)
        : pattern(its_pattern),
          start(static_cast<float>(distance - floor(distance / pattern.period) * pattern.period)),
          length(static_cast<float>(its_length)) {}

    LIGHTWELL_PORTABLE bool operator()(float& share) const {
        // So that rounding loses no dot that lies where two links meet.
        constexpr float slack = 1e-3F;
        const float along = share * length;
        const float phase =
            start + along - floorf((start + along) / pattern.period) * pattern.period;
        if (phase <= pattern.dash) {
            return true;
        }
        const float back = phase - (phase < pattern.dot ? pattern.dash : pattern.dot);
        const float ahead = (phase < pattern.dot ? pattern.dot : pattern.period) - phase;
        const bool is_behind = back <= along + slack;
        const bool is_ahead = ahead <= length - along + slack;
        if (length > slack) {
            share += (is_behind && !(is_ahead && ahead < back) ? -back : ahead) / length;
        }
        return is_behind || is_ahead;
    }
};

/// How far along its line each sample is, in pixels. It measures from knot to knot, and those are
/// about a pixel apart in x, so that noise finer than that does not squeeze the dashes together.
/// Sums have a fixed order, and start at the first sample, so a pan does not move the dashes.
struct Ruler {
    static constexpr std::int64_t fewest_knots = 1 << 11;
    static constexpr std::int64_t most_knots = 1 << 15;
    static constexpr std::int64_t group = 64;

    std::int64_t knots;  ///< Room for each series: a multiple of `group`.
    // Each has a part for each series.
    std::int64_t* strides = nullptr;  ///< Samples from one knot to the next.
    double* within_groups = nullptr;
    double* before_groups = nullptr;

    [[nodiscard]] LIGHTWELL_PORTABLE double at_knot(std::int64_t series, std::int64_t knot) const {
        const std::int64_t at = series * knots + knot;
        return before_groups[at / group] + within_groups[at];
    }

    /// Where a link starts and ends.
    LIGHTWELL_PORTABLE void find(std::int64_t series, std::int64_t link, std::int64_t links,
                                 double& from, double& to) const {
        const std::int64_t stride = strides[series];
        const std::int64_t knot = link / stride;
        const std::int64_t first = knot * stride;
        const double start = at_knot(series, knot);
        const double each = (at_knot(series, knot + 1) - start) /
                            static_cast<double>(first + stride < links ? stride : links - first);
        from = start + each * static_cast<double>(link - first);
        to = from + each;
    }

    /// It has a bound, so that an outlier leaves digits for what comes after it.
    [[nodiscard]] LIGHTWELL_PORTABLE static double length(double across, double up) {
        constexpr double longest = 1e9;
        const double exact = sqrt(across * across + up * up);
        return exact < longest ? exact : longest;
    }
};

/// Fills a `Ruler` in four steps. The grids are (1, series), (knot, series), (group, series) and
/// (1, series).
struct MeasureLines {
    enum class Step : std::uint8_t { choose_stride, measure, sum_knots, sum_groups };

    Coordinates samples;
    Projection projection;
    Ruler ruler;
    Step step;

    LIGHTWELL_PORTABLE void operator()(std::int64_t index, std::int64_t series) const {
        const std::int64_t links = samples.y.columns - 1;
        if (step == Step::choose_stride) {
            ruler.strides[series] = stride_for(series, links);
            return;
        }
        const std::int64_t stride = ruler.strides[series];
        const std::int64_t groups = kernel::ceil_div(links, stride) / Ruler::group + 1;
        double* knots = ruler.within_groups + series * ruler.knots;
        double* totals = ruler.before_groups + series * ruler.knots / Ruler::group;
        if (step == Step::measure) {
            const std::int64_t first = index * stride;
            knots[index] = first < links ? chord(series, first,
                                                 first + stride < links ? first + stride : links)
                                         : 0;
        } else if (step == Step::sum_groups) {
            sum_in_place(totals, groups);
        } else if (index < groups) {
            totals[index] = sum_in_place(knots + index * Ruler::group, Ruler::group);
        }
    }

private:
    /// Each becomes the sum of those before it. Returns that of all.
    LIGHTWELL_PORTABLE static double sum_in_place(double* values, std::int64_t count) {
        double sum = 0;
        for (std::int64_t index = 0; index < count; ++index) {
            const double own = values[index];
            values[index] = sum;
            sum += own;
        }
        return sum;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static double between(const LineAxis& axis, double one,
                                                           double other) {
        return has_place(one, axis.scale()) && has_place(other, axis.scale())
                   ? axis.unclamped(axis.offset(other)) - axis.unclamped(axis.offset(one))
                   : 0;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE double chord(std::int64_t series, std::int64_t first,
                                                  std::int64_t last) const {
        const Point from = samples.at(series, first);
        const Point to = samples.at(series, last);
        return Ruler::length(between(projection.x, from.x, to.x),
                             between(projection.y, from.y, to.y));
    }

    /// A power of two, so that the knots stay where they are while a line grows.
    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t stride_for(std::int64_t series,
                                                             std::int64_t links) const {
        const double pixels =
            fabs(between(projection.x, samples.x_at(series, 0), samples.x_at(series, links)));
        const std::int64_t wanted =
            pixels < Ruler::most_knots ? static_cast<std::int64_t>(pixels) : Ruler::most_knots;
        std::int64_t stride = 1;
        while (links > stride * wanted && links > stride * Ruler::fewest_knots) {
            stride *= 2;
        }
        return stride;
    }
};

/// As `TraceJob`'s kernel, for a line with breaks.
struct TraceDashes {
    TraceJob job;
    Ruler ruler;
    DashPattern pattern;

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t item) const {
        if (!job.is_wanted()) {
            return;
        }
        const std::int64_t series = item / (job.end - job.begin);
        const std::int64_t index = job.begin + item % (job.end - job.begin);
        const Coverage mask = job.masks[series];
        const Vertex from = job.vertex(series, index);
        const Vertex to = job.vertex(series, index + 1);
        const Link link(job.projection, from, to);
        if (from.is_gap() || to.is_gap()) {
            if (lane == 0 && (index == 0 || job.vertex(series, index - 1).is_gap())) {
                job.add(mask, from.strip, link.first);
            }
            return;
        }
        double start = 0;
        double stop = 0;
        ruler.find(series, index, job.samples.y.columns - 1, start, stop);
        const Point origin = pixel_of(from);
        const Point target = pixel_of(to);
        const double own = Ruler::length(target.x - origin.x, target.y - origin.y);
        const bool is_long = own > pattern.period;

        if (!link.is_stroke && ruler.strides[series] > 1) {
            // Where samples crowd, a spike among them shows though it falls in a break.
            if (float share = 0;
                lane == 0 && (is_long || Broken(pattern, start, stop - start)(share))) {
                job.add(mask, from.strip, link.first);
                job.add(mask, to.strip, link.second);
            }
        } else if (Segment part; job.shows(mask, from, to, part, lane == 0)) {
            const double scale = is_long || own == 0 ? 1 : (stop - start) / own;
            const bool is_cut = part.from_x != static_cast<float>(origin.x) ||
                                part.from_y != static_cast<float>(origin.y);
            const double cut =
                is_cut ? Ruler::length(part.from_x - origin.x, part.from_y - origin.y) : 0;
            const Broken ink(
                pattern, start + scale * cut,
                scale * Ruler::length(part.to_x - part.from_x, part.to_y - part.from_y));
            Stroke(part, job.nib).draw_lane(mask, static_cast<int>(lane), job.lanes, ink);
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE Point pixel_of(const Vertex& vertex) const {
        return {job.projection.x.unclamped(vertex.offset.x),
                job.projection.y.unclamped(vertex.offset.y)};
    }
};

}  // namespace lightwell::plot
