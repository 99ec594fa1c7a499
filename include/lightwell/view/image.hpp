#pragma once

#include <memory>
#include <optional>

#include <lightwell/core/array_view.hpp>
#include <lightwell/plot/image_coordinates.hpp>
#include <lightwell/plot/image_options.hpp>
#include <lightwell/view/layer.hpp>

namespace lightwell {

namespace plot {
class ImageLayer;
}

/// A handle to an image in a `Figure`. A call that throws changes nothing.
class Image : public Layer {
public:
    /// Shows another array, of any shape, element type or device. It does not wait: a snapshot is
    /// one copy on the array's device, queued on its stream. Any coordinates stay, so it throws
    /// `invalid_argument` if they are for another shape.
    void update(const ArrayView& array);
    /// The same, in place of any coordinates so far. It throws `invalid_argument` for ones of the
    /// wrong shape, and for the host's if they are not finite or not in order; a GPU's then give a
    /// warning and no picture. It waits for a GPU's only if the array is on the host.
    void update(const ArrayView& array, const ImageCoordinates& coordinates);
    /// Shows another frame in the image's `format`. It is a template, so that braces which
    /// describe one array choose the overload above.
    template <class = void>
    void update(const Planes& planes) {
        update_planes(planes);
    }

    void set_colormap(const Colormap& colormap);
    /// An empty limit follows the data.
    void set_range(std::optional<double> vmin, std::optional<double> vmax);
    void set_reduction(Reduction reduction);
    /// Moves the image's edges, and with them any limits that follow the data. An empty extent goes
    /// back to the indices. Throws `invalid_argument` for one with no finite width or height.
    void set_extent(std::optional<ImageExtent> extent);

    /// The values at the ends of the colours, for the latest data. It is empty for an image with no
    /// colour bar, and if nothing sets either end. Where they follow data on a GPU, this waits.
    [[nodiscard]] std::optional<Interval> range() const;

private:
    friend class Axes;
    explicit Image(std::shared_ptr<plot::ImageLayer> layer);
    void update_planes(const Planes& planes);

    std::shared_ptr<plot::ImageLayer> layer_;
};

}  // namespace lightwell
