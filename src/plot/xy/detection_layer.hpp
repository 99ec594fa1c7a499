#pragma once

#include "plot/xy/layer2d.hpp"

namespace lightwell::plot {

/// Takes the numbers of a detection to data coordinates.
struct DetectionUnits {
    Point pixels{1, 1};  ///< The image's pixels to one of the user's numbers.
    Point origin{};      ///< Where the outer corner of its first pixel lies,
    Point pitch{1, 1};   ///< and how far it is to the next.

    [[nodiscard]] LIGHTWELL_PORTABLE Point to_pixels(double x, double y) const {
        return {x * pixels.x, y * pixels.y};
    }
    [[nodiscard]] LIGHTWELL_PORTABLE Point to_data(Point pixel) const {
        return {origin.x + pixel.x * pitch.x, origin.y + pixel.y * pitch.y};
    }
};

/// As NumPy compares them, so that a float32 score of 0.7 reaches a threshold of 0.7.
[[nodiscard]] double threshold_for(const Raster& scores, double threshold);

/// What a model has found in the `backdrop`, which pins the limits and cuts the layer at its edges.
class DetectionLayer : public Layer2d {
public:
    using Layer2d::Layer2d;

protected:
    /// Keeps the arrays whole.
    [[nodiscard]] Digesting digesting(const Plan& plan) const override;

    /// If `normalized`, the image's width and height each count as 1.
    [[nodiscard]] DetectionUnits units(bool normalized) const;
    /// For places that count in those units. With no image, y runs downwards.
    [[nodiscard]] Extent extent_of_places(bool normalized) const;

    /// The part of the axes that the image fills, or with none all of them. It is empty if the
    /// image has coordinates, as nothing here knows where its pixels then lie.
    [[nodiscard]] Rect clip() const;
    /// Returns whether the image has coordinates, and warns when that begins. `what` is a plural.
    bool check_for_coordinates(const char* what);

private:
    bool had_coordinates_ = false;
};

}  // namespace lightwell::plot
