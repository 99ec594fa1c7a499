#pragma once

#include "plot/data/zeroed.hpp"
#include "plot/layers/image/mosaic_reducer.hpp"
#include "plot/layers/image/overview.hpp"

namespace lightwell::plot {

/// What a batch of images keeps in place of its array.
class BatchDigest final : public Digest {
public:
    void take(const core::Queue& queue, const Operand& batch, const Mosaic& mosaic,
              const PlacedImage& placed, MosaicReducer::Method method, bool finds_range) {
        has_detail_ = !placed.rect.empty();
        has_overview_ = !has_detail_ || !placed.shows_all();
        if (has_detail_) {
            detail_.run(queue, mosaic, placed, method);
        }
        if (has_overview_) {
            overview_.run(queue, mosaic, place_overview(mosaic.outline(), {}), method);
        }
        if (finds_range) {
            widen_by_batch(queue, batch, range_.next(queue));
        }
    }

    /// What was in view; null if nothing was.
    [[nodiscard]] const MosaicReducer* detail() const { return has_detail_ ? &detail_ : nullptr; }
    /// All of the batch.
    [[nodiscard]] const MosaicReducer& overview() const {
        return has_overview_ ? overview_ : detail_;
    }
    [[nodiscard]] const SharedRange* range() const { return range_.last(); }

private:
    MosaicReducer detail_;
    MosaicReducer overview_;
    bool has_detail_ = false;
    bool has_overview_ = false;
    Zeroed<SharedRange> range_;
};

}  // namespace lightwell::plot
