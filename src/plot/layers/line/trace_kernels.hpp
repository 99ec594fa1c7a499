#pragma once

#include "plot/layers/line/stroke.hpp"

namespace lightwell::plot {

/// What the way from one sample to the next leaves in the picture.
struct Link {
    Span first;   ///< In the strip of the first sample.
    Span second;  ///< In that of the second.
    bool is_stroke = false;

    /// Before a gap it is a dot, so that a sample between two gaps shows.
    LIGHTWELL_PORTABLE Link(const Projection& projection, const Vertex& from, const Vertex& to) {
        if (from.is_gap()) {
            return;
        }
        if (to.is_gap() || to.strip == from.strip) {
            first = Span::between(from.row, to.is_gap() ? from.row : to.row);
        } else if (to.strip == from.strip + 1 || to.strip == from.strip - 1) {
            const float middle = projection.row(from.offset.y / 2 + to.offset.y / 2);
            first = Span::between(from.row, middle);
            second = Span::between(middle, to.row);
        } else {
            is_stroke = true;
        }
    }
};

/// Which kind of line a job is for. The host queues the jobs for both, as only the device knows.
enum class Course : std::uint8_t { any, steady, wandering };

/// The links that start at samples `begin` to `end`, for each mask's series. As a kernel it is the
/// plain way, which suits a few links; its grid is (lane, link of any series).
struct TraceJob {
    Coordinates samples;
    Projection projection;
    Nib nib;
    Coverages masks;
    std::int64_t begin = 0;
    std::int64_t end = 0;
    int lanes = 1;
    bool has_later_rounds = false;
    Course only_for = Course::any;

    [[nodiscard]] LIGHTWELL_PORTABLE bool is_wanted() const {
        return masks.are_needed() &&
               (only_for == Course::any ||
                (*masks.first.wanders != 0) == (only_for == Course::wandering));
    }

    [[nodiscard]] LIGHTWELL_PORTABLE Vertex vertex(std::int64_t series, std::int64_t index) const {
        return index < samples.y.columns ? projection(samples.at(series, index)) : Vertex{};
    }

    /// Joins a span to the one that waits in its strip. Of two that are apart, the shorter is drawn
    /// at once, which gives the same picture.
    LIGHTWELL_PORTABLE void add(const Coverage& mask, int strip, Span span) const {
        const PixelRange columns = columns_near(strip, mask);
        if (span.empty() || columns.count() <= 0) {
            return;
        }
        std::uint64_t seen = kernel::peek(mask.spans + strip);
        Span loose;
        for (bool is_done = false; !is_done;) {
            Span kept = Span::unpacked(seen);
            loose = {};
            if (kept.empty() || kept.touches(span)) {
                kept.merge(span);
            } else {
                const bool is_longer = span.high - span.low > kept.high - kept.low;
                loose = is_longer ? kept : span;
                kept = is_longer ? span : kept;
            }
            is_done =
                kept.packed() == seen || kernel::replace(mask.spans + strip, seen, kept.packed());
        }
        if (loose.empty()) {
            return;
        }
        const PixelRange rows = PixelRange::near(loose.low, loose.high, nib.reach, mask.height);
        for (int row = rows.first; row <= rows.last; ++row) {
            for (int column = columns.first; column <= columns.last; ++column) {
                mask.cover(column, row, nib.coverage(distance_squared(column, row, strip, loose)));
            }
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE float distance_squared(int column, int row, int strip,
                                                            Span span) const {
        const float across =
            static_cast<float>(strip - projection.strip_at(column)) / Projection::strips_per_pixel;
        const float up = span.distance_to(static_cast<float>(row));
        return across * across + up * up;
    }

    /// Returns whether a link that is a stroke may change the mask.
    LIGHTWELL_PORTABLE bool shows(const Coverage& mask, const Vertex& from, const Vertex& to,
                                  Segment& segment, bool is_first_lane = true) const {
        if (!projection.clip(from.offset, to.offset, segment)) {
            return false;
        }
        if (has_later_rounds && is_first_lane) {
            kernel::raise_byte(mask.has_strokes, 0, 1);
        }
        return !mask.hides(PixelRange::near(segment.from_x, segment.to_x, nib.reach, mask.width),
                           PixelRange::near(segment.from_y, segment.to_y, nib.reach, mask.height));
    }

    LIGHTWELL_PORTABLE void operator()(std::int64_t lane, std::int64_t item) const {
        if (!is_wanted()) {
            return;
        }
        const std::int64_t series = item / (end - begin);
        const std::int64_t index = begin + item % (end - begin);
        const Coverage mask = masks[series];
        const Vertex from = vertex(series, index);
        const Vertex to = vertex(series, index + 1);
        const Link link(projection, from, to);
        for (int half = 0; half < 2 && lane == 0; ++half) {
            add(mask, half == 0 ? from.strip : to.strip, half == 0 ? link.first : link.second);
        }
        Segment segment;
        if (!link.is_stroke || !shows(mask, from, to, segment, lane == 0)) {
            return;
        }
        Stroke(segment, nib).draw_lane(mask, static_cast<int>(lane), lanes);
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE PixelRange columns_near(int strip,
                                                             const Coverage& mask) const {
        const float x = projection.column_of(strip);
        return PixelRange::near(x, x, nib.reach, mask.width);
    }
};

/// Blanks masks that may not be needed, which a plain fill could not know. Its grid is (thread).
struct ClearMasks {
    static constexpr std::int64_t threads = 1 << 17;

    Coverages masks;

    LIGHTWELL_PORTABLE void operator()(std::int64_t thread, std::int64_t /*y*/) const {
        if (!masks.are_needed()) {
            return;
        }
        auto* words = reinterpret_cast<std::uint64_t*>(masks.first.coverage);
        for (std::int64_t at = thread; at < masks.stride / 8 * masks.count; at += threads) {
            words[at] = 0;
        }
    }
};

/// Sets `Coverage::wanders` if one of a few links is a stroke. Its grid is (probe, series).
struct SurveyCourse {
    static constexpr std::int64_t probes = 4096;

    TraceJob job;

    LIGHTWELL_PORTABLE void operator()(std::int64_t probe, std::int64_t series) const {
        const std::int64_t step = job.samples.y.columns / probes;
        // Unevenly spaced, so that a periodic line cannot hide between them.
        const std::int64_t index = probe * step + (probe * 2654435761 >> 7) % step;
        if (Link(job.projection, job.vertex(series, index), job.vertex(series, index + 1))
                .is_stroke) {
            kernel::raise_byte(job.masks.first.wanders, 0, 1);
        }
    }
};

/// Draws the spans that wait, once all links are traced. Its grid is (column, lane of any series).
struct DrawSpans {
    TraceJob job;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t y) const {
        if (!job.masks.are_needed()) {
            return;
        }
        const Coverage mask = job.masks[static_cast<int>(y) / job.lanes];
        const auto column = static_cast<int>(x);
        const int middle = job.projection.strip_at(column);
        const auto aside = static_cast<int>(job.nib.reach * Projection::strips_per_pixel);
        Span all;
        for (int strip = middle - aside; strip <= middle + aside; ++strip) {
            all.merge(Span::unpacked(mask.spans[strip]));
        }
        if (all.empty()) {
            return;
        }
        const Span solid = Span::unpacked(mask.spans[middle]);
        const PixelRange rows = PixelRange::near(all.low, all.high, job.nib.reach, mask.height);
        const int lane = static_cast<int>(y) % job.lanes;
        for (int row = rows.first + lane; row <= rows.last; row += job.lanes) {
            if (solid.low <= static_cast<float>(row) && static_cast<float>(row) <= solid.high) {
                mask.at(column, row) = static_cast<std::uint8_t>(job.nib.full());
                continue;
            }
            const unsigned before = mask.at(column, row);
            float least = std::numeric_limits<float>::infinity();
            for (int strip = middle - aside; strip <= middle + aside; ++strip) {
                const Span span = Span::unpacked(mask.spans[strip]);
                const float square = job.distance_squared(column, row, strip, span);
                least = square < least && !span.empty() ? square : least;
            }
            if (const unsigned amount = job.nib.coverage(least); amount > before) {
                mask.at(column, row) = static_cast<std::uint8_t>(amount);
            }
        }
    }
};

/// Brings `Coverage::full_tiles` up to date in three steps. The grids are (tile, series), (row of
/// tiles, series) and (column of tiles, series).
struct MapFullTiles {
    enum class Step : std::uint8_t { test, sum_rows, sum_columns };

    Coverages masks;
    unsigned full;
    Step step;

    LIGHTWELL_PORTABLE void operator()(std::int64_t x, std::int64_t series) const {
        const Coverage mask = masks[series];
        const auto index = static_cast<int>(x);
        if (*mask.has_strokes == 0) {
            return;
        }
        if (step == Step::test) {
            const int across = index % mask.tiles_across();
            const int up = index / mask.tiles_across();
            mask.tiles_before(across + 1, up + 1) = is_full(mask, across, up) ? 1 : 0;
            return;
        }
        const bool is_row = step == Step::sum_rows;
        std::uint32_t sum = 0;
        for (int at = 1; at <= (is_row ? mask.tiles_across() : mask.tiles_up()); ++at) {
            std::uint32_t& entry =
                mask.tiles_before(is_row ? at : index + 1, is_row ? index + 1 : at);
            entry = sum += entry;
        }
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_full(const Coverage& mask, int across, int up) const {
        const int left = across * Coverage::tile;
        const int beyond =
            left + Coverage::tile > mask.width ? left + Coverage::tile - mask.width : 0;
        const std::uint64_t wanted = 0x0101010101010101U * std::uint64_t{full} >> 8 * beyond;
        for (int row = up * Coverage::tile; row < (up + 1) * Coverage::tile && row < mask.height;
             ++row) {
            if (mask.eight_at(left, row) != wanted) {
                return false;
            }
        }
        return true;
    }
};

/// Each gives the picture that the plain kernel would, and is quick where samples crowd.
void trace_on_host(const TraceJob& job);
void trace_on_cuda(const core::Queue& queue, const TraceJob& job);

}  // namespace lightwell::plot
