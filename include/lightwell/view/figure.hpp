#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include <lightwell/core/array.hpp>
#include <lightwell/plot/figure_options.hpp>
#include <lightwell/plot/image_options.hpp>
#include <lightwell/view/image.hpp>

namespace lightwell {

namespace view {
struct FigureState;
struct FigureAccess;
}  // namespace view

/// A picture of arrays, drawn by kernels on the device that holds them. Copies are the same figure.
/// One thread at a time may use a figure, its layers and its windows.
class Figure {
public:
    /// Throws `invalid_argument` or `too_large` for a size that no picture can have.
    explicit Figure(const FigureOptions& options = {});

    /// Adds a field of shape (H, W), or a colour image with 3 or 4 channels first or last. Element
    /// (row, column) is centred on x = column, y = row, with row 0 at the top.
    Image image(const ArrayView& array, const ImageOptions& options = {});

    void set_title(std::string title);

    /// Shows this part of the data. An empty interval fits the data.
    void limits(std::optional<Interval> x, std::optional<Interval> y);

    [[nodiscard]] Size size() const;
    /// The device that holds the data, and so draws the frames.
    [[nodiscard]] Device device() const;

    /// Draws a uint8 frame of shape (H, W, 4), RGBA with row 0 at the top, on `device()`. It does
    /// not wait. The frame is ordered on its `stream()`: that of a borrowed array, else the
    /// default. Its memory is used again once you hold no copy of it.
    [[nodiscard]] Array render();

    /// Draws into your own frame on `device()`, of any size and row pitch, on its stream.
    void render(const MutableArrayView& frame);

    /// Writes a PNG, with no use of OpenGL. An existing file is replaced whole or not at all.
    void save(const std::filesystem::path& path);

    /// Shows the figure in a `Window`, and returns when the user closes it.
    void show();

private:
    friend struct view::FigureAccess;

    std::shared_ptr<view::FigureState> state_;
};

}  // namespace lightwell
