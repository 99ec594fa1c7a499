#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "plot/xy/viewport.hpp"

namespace lightwell::plot {

/// The pixels along an axis as the bins of `numpy.histogram2d`: the edges are `linspace` between
/// the limits, and each bin holds its lower edge, and the last its upper edge too.
/// Bins count from the lower limit, whichever way the axis runs.
class AxisBins {
public:
    static constexpr int outside = -1;
    static constexpr int unsure = -2;

    AxisBins(Interval limits, AxisScale scale, int count)
        : least_(std::min(limits.from, limits.to)),
          most_(std::max(limits.from, limits.to)),
          origin_(spaced(least_, scale)),
          step_((spaced(most_, scale) - origin_) / count),
          gain_(one / step_),
          count_(count),
          scale_(scale),
          is_reversed_(limits.from > limits.to) {
        // Rounding moves an edge by up to an ulp of the limits.
        const double size = std::abs(origin_) + std::abs(spaced(most_, scale));
        const double margin = 2 + size * 0x1p-50 * gain_;
        margin_ = margin < one ? static_cast<int>(margin) : one;
    }

    [[nodiscard]] LIGHTWELL_PORTABLE int count() const { return count_; }
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_linear() const { return scale_ != AxisScale::log; }

    [[nodiscard]] LIGHTWELL_PORTABLE bool holds(double value) const {
        return value >= least_ && value <= most_;
    }

    /// From a pixel, counted from the axis's start, to its bin, and back.
    [[nodiscard]] LIGHTWELL_PORTABLE int oriented(int index) const {
        return is_reversed_ ? count_ - 1 - index : index;
    }

    /// The bin of a value that is already spaced, without a branch; `unsure` near an edge and
    /// outside the limits.
    [[nodiscard]] LIGHTWELL_PORTABLE int guess(double spaced_value) const {
        const double place = (spaced_value - origin_) * gain_;
#ifdef __CUDA_ARCH__
        const auto fixed = static_cast<unsigned>(__double2int_rz(place));
#else
        const double above_zero = place > 0 ? place : 0;
        const auto fixed =
            static_cast<unsigned>(static_cast<int>(above_zero < 0x1p30 ? above_zero : 0x1p30));
#endif
        const bool is_clear = static_cast<int>((fixed + margin_) % one) > 2 * margin_;
        return is_clear && fixed / one < static_cast<unsigned>(count_)
                   ? static_cast<int>(fixed / one)
                   : unsure;
    }

    /// The bin of any value, or `outside`.
    LIGHTWELL_PORTABLE int operator()(double value) const {
        if (!holds(value)) {
            return outside;
        }
        const double place = spaced(value, scale_);
        const int bin = guess(place);
        return bin >= 0 ? bin : search(place);
    }

private:
    /// A bin in fixed point. 65,536 of them fit an `int`.
    static constexpr int one = 1 << 14;

    [[nodiscard]] LIGHTWELL_PORTABLE int search(double place) const {
        int first = 0;
        int past = count_;
        if (margin_ < one / 4) {
            // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is not negative
            const auto nearest_edge = static_cast<int>((place - origin_) * gain_ / one + 0.5);
            past = nearest_edge < count_ ? nearest_edge + 1 : count_;
            first = past > 2 ? past - 2 : 0;
        }
        while (past - first > 1) {
            const int middle = (first + past) / 2;
            (middle * step_ + origin_ <= place ? first : past) = middle;
        }
        return first;
    }

    double least_;
    double most_;
    double origin_;
    double step_;
    double gain_;
    int count_;
    int margin_ = 0;
    AxisScale scale_;
    bool is_reversed_;
};

/// A cell for each pixel of the axes, row by row from the lower limits.
struct Bins {
    AxisBins x;
    AxisBins y;

    explicit Bins(const Viewport& viewport)
        : x(viewport.limits.x, viewport.scales.x, viewport.area.width),
          y(viewport.limits.y, viewport.scales.y, viewport.area.height) {}

    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t cells() const {
        return std::int64_t{x.count()} * y.count();
    }

    /// Negative outside the limits.
    [[nodiscard]] LIGHTWELL_PORTABLE int cell_of(Point point) const {
        const int column = x(point.x);
        const int row = y(point.y);
        return column < 0 || row < 0 ? AxisBins::outside : row * x.count() + column;
    }

    /// The cell that a pixel shows, counted from the top left.
    [[nodiscard]] LIGHTWELL_PORTABLE int cell_at(std::int64_t column, std::int64_t row) const {
        return y.oriented(y.count() - 1 - static_cast<int>(row)) * x.count() +
               x.oriented(static_cast<int>(column));
    }
};

}  // namespace lightwell::plot
