#pragma once

#include <cstdint>

#include "solver/vec.hpp"

namespace lightwell::soliton {

/// A square of sites centred on 0,0, whose outermost sites are `box` apart.
/// A field is stored as (component, row, column); y grows with the row and x with the column.
struct Lattice {
    int side = 0;
    double box = 0;
    double spacing = 0;
    double per_spacing = 0;

    Lattice() = default;
    Lattice(int sites, double length)
        : side(sites), box(length), spacing(length / (sites - 1)), per_spacing(1 / spacing) {}

    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t sites() const {
        return std::int64_t{side} * side;
    }
    [[nodiscard]] LIGHTWELL_PORTABLE double cell_area() const { return spacing * spacing; }
};

/// One site of a lattice.
struct Site {
    const Lattice& lattice;
    int column;
    int row;

    [[nodiscard]] LIGHTWELL_PORTABLE double x() const { return coordinate(column); }
    [[nodiscard]] LIGHTWELL_PORTABLE double y() const { return coordinate(row); }

    /// Whether there is a site that many columns and rows away.
    [[nodiscard]] LIGHTWELL_PORTABLE bool has(int across, int up) const {
        return static_cast<unsigned>(column + across) < static_cast<unsigned>(lattice.side) &&
               static_cast<unsigned>(row + up) < static_cast<unsigned>(lattice.side);
    }
    [[nodiscard]] LIGHTWELL_PORTABLE bool is_within(int border) const {
        return has(-border, -border) && has(border, border);
    }

    template <int N>
    [[nodiscard]] LIGHTWELL_PORTABLE Vec<N> load(const double* field, int across = 0,
                                                 int up = 0) const {
        const double* first = field + offset() + std::int64_t{up} * lattice.side + across;
        Vec<N> value;
        for (int component = 0; component < N; ++component) {
            value[component] = first[component * lattice.sites()];
        }
        return value;
    }

    template <int N>
    LIGHTWELL_PORTABLE void store(double* field, const Vec<N>& value) const {
        for (int component = 0; component < N; ++component) {
            field[offset() + component * lattice.sites()] = value[component];
        }
    }

    [[nodiscard]] LIGHTWELL_PORTABLE std::int64_t offset() const {
        return std::int64_t{row} * lattice.side + column;
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE double coordinate(int index) const {
        return (index - 0.5 * (lattice.side - 1)) * lattice.spacing;
    }
};

/// A field as seen from a site: `field(1, 0)` is its value at the next site along x.
template <int N>
struct FieldAt : Site {
    const double* values;

    LIGHTWELL_PORTABLE Vec<N> operator()(int across, int up) const {
        return load<N>(values, across, up);
    }
};

/// The same for where a field will be after moving for `time` at its velocity.
template <int N>
struct FieldAhead : Site {
    const double* values;
    const double* velocity;
    double time;

    LIGHTWELL_PORTABLE Vec<N> operator()(int across, int up) const {
        return load<N>(values, across, up) + time * load<N>(velocity, across, up);
    }
};

/// A field's first and second derivatives in one direction, to fourth order.
template <int N>
struct Derivatives {
    Vec<N> first;
    Vec<N> second;
};

/// Along the line of sites in steps of (across, up). It reads two sites each way.
template <int N, template <int> class Field>
LIGHTWELL_PORTABLE Derivatives<N> derivatives(const Field<N>& field, int across, int up) {
    const Vec<N> ahead = field(across, up);
    const Vec<N> behind = field(-across, -up);
    const Vec<N> far_ahead = field(2 * across, 2 * up);
    const Vec<N> far_behind = field(-2 * across, -2 * up);
    const double scale = field.lattice.per_spacing * (1. / 12);
    return {scale * (8 * (ahead - behind) - (far_ahead - far_behind)),
            scale * field.lattice.per_spacing *
                (16 * (ahead + behind) - (far_ahead + far_behind) - 30 * field(0, 0))};
}

/// The largest magnitudes that those two stencils give a wave of amplitude 1, at unit spacing.
inline constexpr double steepest_first = 1.3723;
inline constexpr double steepest_second = 16. / 3;

}  // namespace lightwell::soliton
