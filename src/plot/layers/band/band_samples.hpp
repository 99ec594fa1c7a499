#pragma once

#include "plot/xy/coordinates.hpp"

namespace lightwell::plot {

struct BandSample {
    double x;
    double low;
    double high;

    /// Else it makes a gap.
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_whole() const {
        return std::isfinite(x) && std::isfinite(low) && std::isfinite(high);
    }
};

/// A band's arrays: single rows of one length. Without an array, x is the sample's index.
struct BandSamples {
    Raster x;
    Raster low;
    Raster high;

    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t count() const { return low.columns; }

    [[nodiscard]] LIGHTWELL_PORTABLE BandSample at(std::int64_t index) const {
        return {x.data != nullptr ? value_at(x, 0, index) : static_cast<double>(index),
                value_at(low, 0, index), value_at(high, 0, index)};
    }
};

}  // namespace lightwell::plot
