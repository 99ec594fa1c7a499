#pragma once

#include "plot/layers/boxes/box_arrays.hpp"
#include "plot/xy/shape_tiles.hpp"

namespace lightwell::plot {

/// A box in the picture's pixels, as the lines of its sides. So it takes no more precision to draw
/// when its corners are far outside.
class BoxOutline {
public:
    BoxOutline() = default;

    /// Around the convex hull of the corners, which are not all the same.
    LIGHTWELL_PORTABLE explicit BoxOutline(const BoxCorners& corners) {
        for (int from = 0; from < 4; ++from) {
            sides_[from] = {0, 0, far};
            for (const Point& to : corners) {
                if (starts_side(corners[from], to, corners)) {
                    sides_[from] = side_through(corners[from], to);
                }
            }
        }
    }

    /// The same for upright sides within `far`, without the search, roots and divisions.
    LIGHTWELL_PORTABLE BoxOutline(const Extremes<double>& across, const Extremes<double>& down)
        : sides_{{{0, 1, static_cast<float>(-down.low)},
                  {-1, 0, static_cast<float>(across.high)},
                  {0, -1, static_cast<float>(down.high)},
                  {1, 0, static_cast<float>(-across.low)}}} {}

    /// How far inside the box a pixel's centre is.
    [[nodiscard]] LIGHTWELL_PORTABLE float depth(int x, int y) const {
        float least = far;
        for (const Side& side : sides_) {
            least = fminf(least,
                          side.depth(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F));
        }
        return least;
    }

    /// False if no pixel of the tile can have a depth between these.
    [[nodiscard]] LIGHTWELL_PORTABLE bool reaches(const Rect& tile, float from, float to) const {
        const float across = static_cast<float>(tile.width) / 2;
        const float down = static_cast<float>(tile.height) / 2;
        bool is_outside = false;
        bool is_deeper = true;
        for (const Side& side : sides_) {
            const float middle =
                side.depth(static_cast<float>(tile.x) + across, static_cast<float>(tile.y) + down);
            const float spread = fabsf(side.x) * across + fabsf(side.y) * down;
            is_outside = is_outside || middle + spread <= from;
            is_deeper = is_deeper && middle - spread >= to;
        }
        return !is_outside && !is_deeper;
    }

    /// The highest point of the box within `bounds`, from its highest corner, which may be outside.
    [[nodiscard]] LIGHTWELL_PORTABLE Point summit(Point corner, const Rect& bounds) const {
        const auto inside = [&](double x, double y) {
            return Point{fmin(fmax(x, 1.0 * bounds.x), 1.0 * bounds.right()),
                         fmin(fmax(y, 1.0 * bounds.y), 1.0 * bounds.bottom())};
        };
        Point at = inside(corner.x, corner.y);
        // Down to the box, where that takes it there, and else along the top.
        const bool goes_down = at.x != corner.x;
        for (const Side& side : sides_) {
            const double depth = side.x * at.x + side.y * at.y + side.offset;
            if (depth < -1 && goes_down && side.y > 0) {
                at.y -= depth / side.y;
            } else if (depth < -1 && side.x != 0) {
                at.x -= depth / side.x;
            }
        }
        return inside(at.x, at.y);
    }

    /// In pixels. Whatever is further away is drawn as if it were there.
    static constexpr float far = 0x1p40F;

private:
    struct Side {
        float x;  ///< Its normal, which points inwards.
        float y;
        float offset;

        [[nodiscard]] LIGHTWELL_PORTABLE float depth(float at_x, float at_y) const {
            return x * at_x + y * at_y + offset;
        }
    };

    /// Whether no corner is to the left of the way between two.
    LIGHTWELL_PORTABLE static bool starts_side(Point from, Point to, const BoxCorners& corners) {
        bool is_side = from != to;
        for (const Point& other : corners) {
            is_side = is_side &&
                      (to.x - from.x) * (other.y - from.y) >= (to.y - from.y) * (other.x - from.x);
        }
        return is_side;
    }

    LIGHTWELL_PORTABLE static Side side_through(Point from, Point to) {
        const Point way{to.x - from.x, to.y - from.y};
        const double length = sqrt(way.x * way.x + way.y * way.y);
        const Point normal{-way.y / length, way.x / length};
        const Point near = fabs(from.x) + fabs(from.y) < fabs(to.x) + fabs(to.y) ? from : to;
        const double offset = -(normal.x * near.x + normal.y * near.y);
        return {static_cast<float>(normal.x), static_cast<float>(normal.y),
                static_cast<float>(fmin(fmax(offset, double{-far}), double{far}))};
    }

    std::array<Side, 4> sides_;
};

/// Where the boxes fall in a picture, which is the part of the axes that the image fills.
struct BoxPlaces {
    BoxArrays arrays;
    AxisTransform x;
    AxisTransform y;
    Point foot;    ///< The bottom left corner of the axes.
    Rect picture;  ///< At (0, 0).

    struct Place {
        Rect bounds;  ///< Within the picture. It is empty if the box does not show.
        BoxOutline outline;
        Point top;  ///< Its highest point there, and of several the left.
    };

    [[nodiscard]] LIGHTWELL_PORTABLE Place find(std::int64_t index) const {
        BoxCorners corners;
        if (!arrays.find(index, corners)) {
            return {};
        }
        Extremes<double> across;
        Extremes<double> down;
        for (Point& corner : corners) {
            const Point pixel{foot.x + x(corner.x), foot.y - y(corner.y)};
            if (std::isnan(pixel.x) || std::isnan(pixel.y)) {
                return {};
            }
            corner = {within(pixel.x, 1e100), within(pixel.y, 1e100)};
            across.widen(corner.x, corner.x);
            down.widen(corner.y, corner.y);
        }
        Point top = corners[0];
        BoxOutline outline{};
        if (is_upright(corners)) {
            across = snapped(across);
            down = snapped(down);
            top = {across.low, down.low};
            outline = BoxOutline(across, down);
        } else {
            for (const Point& corner : corners) {
                top = corner.y < top.y ? corner : top;
            }
            outline = BoxOutline(corners);
        }
        const auto edge = [](double at) { return static_cast<float>(within(at, BoxOutline::far)); };
        const Rect bounds =
            pixels_between(edge(across.low), edge(down.low), edge(across.high), edge(down.high))
                .intersection(picture);
        const bool shows = !bounds.empty() && outline.reaches(bounds, 0, BoxOutline::far * 2);
        return {shows ? bounds : Rect{}, outline, outline.summit(top, bounds)};
    }

private:
    LIGHTWELL_PORTABLE static double within(double value, double most) {
        return fmin(fmax(value, -most), most);
    }

    LIGHTWELL_PORTABLE static bool is_upright(const BoxCorners& corners) {
        const auto& [a, b, c, d] = corners;
        return (a.y == b.y && b.x == c.x && c.y == d.y && d.x == a.x) ||
               (a.x == b.x && b.y == c.y && c.x == d.x && d.y == a.y);
    }

    /// To whole pixels, for sharp lines, and to at least one.
    LIGHTWELL_PORTABLE static Extremes<double> snapped(const Extremes<double>& edges) {
        const double low = within(edges.low, BoxOutline::far);
        const double high = within(edges.high, BoxOutline::far);
        const Extremes<double> whole{floor(low + 0.5), floor(high + 0.5)};
        const double middle = floor((low + high) / 2);
        return whole.low < whole.high ? whole : Extremes<double>{middle, middle + 1};
    }
};

/// Finds the smallest box at a pixel; of several, the last.
struct FindBoxAt {
    using Partial = FindNearest::Partial;

    BoxPlaces places;
    int x;
    int y;
    std::uint64_t* key;  ///< Smallness from 1 up, and in the lower 32 bits the index.

    LIGHTWELL_PORTABLE void add(Partial& partial, std::int64_t index, std::int64_t /*y*/) const {
        const BoxPlaces::Place place = places.find(index);
        if (place.bounds.contains(x, y) && place.outline.depth(x, y) > -0.5F) {
            const auto area = static_cast<std::uint64_t>(place.bounds.width) * place.bounds.height;
            partial.merge({~area << 32 | static_cast<std::uint64_t>(index)});
        }
    }
    LIGHTWELL_PORTABLE void publish(const Partial& partial) const {
        kernel::atomic_max(key, partial.key);
    }
};

}  // namespace lightwell::plot
