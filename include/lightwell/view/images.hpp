#pragma once

#include <memory>
#include <optional>

#include <lightwell/plot/axes_options.hpp>
#include <lightwell/plot/images_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class BatchLayer;
}

/// A handle to a batch of images in a `Figure`. A call that throws changes nothing.
class Images : public Layer {
public:
    /// Shows another batch, of any size, shape, element type or device, with these labels in place
    /// of the old. It does not wait. Throws `invalid_argument` for a shape that is not a batch's or
    /// labels that do not match it, and `too_large` past 2^20 images or 2^36 elements a channel.
    void update(const ArrayView& batch, const ImageLabels& labels = {});

    /// For images of one channel.
    void set_colormap(const Colormap& colormap);
    /// An empty limit goes back to its default. Throws `invalid_argument` for ends out of order.
    void set_range(std::optional<double> vmin, std::optional<double> vmax);

    /// The values at the ends of the colours, for the latest batch; empty if nothing sets either.
    /// Where they follow data on a GPU, this waits.
    [[nodiscard]] std::optional<Interval> range() const;

private:
    friend class Axes;
    explicit Images(std::shared_ptr<plot::BatchLayer> layer);

    std::shared_ptr<plot::BatchLayer> layer_;
};

}  // namespace lightwell
