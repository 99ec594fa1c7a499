#pragma once

#include "solver/theory.hpp"

namespace lightwell::soliton::ginzburg_landau {

/// E = |D psi|^2 / 2 + B^2 / 2 + lambda/8 (u^2 - |psi|^2)^2, with D = d + i q A.
/// The components are Re psi, Im psi, and A on the links to the next sites along x and y. That is
/// exactly gauge invariant, and of second order. Links that would leave the lattice are left out.
struct Theory {
    static constexpr std::string_view name = "ginzburg-landau";
    static constexpr int components = 4;
    static constexpr Constraint constraint = Constraint::none;
    static constexpr int frozen_border = 0;

    enum Quantity {
        energy,
        charge,
        magnetic_energy,
        potential_energy,
        magnitude,
        real_part,
        imaginary_part,
        magnetic_field,
        supercurrent,
        quantity_count
    };

    static Description describe() {
        return {.name = name,
                .box = 40,
                .parameters = {positive("lambda", 1), positive("q", 1), positive("u", 1)},
                .views = {{"energy", "energy density", energy},
                          {"magnitude", "order parameter's magnitude", magnitude, Look::magnitude,
                           "viridis"},
                          {"phase", "order parameter's phase", real_part, Look::phase},
                          {"magnetic-field", "magnetic field", magnetic_field, Look::with_sign,
                           "coolwarm"},
                          {"supercurrent", "supercurrent", supercurrent, Look::magnitude, "magma"}},
                .observables = {{"flux", magnetic_field},
                                {"magnetic_energy", magnetic_energy},
                                {"potential_energy", potential_energy}},
                .ansatzes = vortex_ansatzes};
    }

    double lambda;
    double q;
    double u;

    Theory(const Parameters& parameters, const Lattice& /*lattice*/)
        : lambda(parameters.at("lambda")), q(parameters.at("q")), u(parameters.at("u")) {}

    LIGHTWELL_PORTABLE Vec<4> empty(const Site& /*site*/) const { return {u, 0, 0, 0}; }

    /// The vortex brings its own flux, which cancels its winding on each link far from the core.
    LIGHTWELL_PORTABLE Vec<4> add(const Vec<4>& value, const Site& site, const Seed& seed) const {
        const double x = site.x();
        const double y = site.y();
        const double h = site.lattice.spacing;
        const double per_core = 0.6 * u / std::sqrt(double(seed.winding));
        const double core = std::tanh(per_core * std::sqrt(lambda) * seed.distance(x, y));
        const Complex psi =
            std::pow(core, seed.winding) * times(psi_of(value), seed.phasor_at(site));
        Vec<4> sum{psi[0], psi[1], value[2], value[3]};
        for (int up = 0; up < 2; ++up) {
            const double dx = h * (1 - up);
            const double dy = h * up;
            const double reach = std::tanh(per_core * q * seed.distance(x + dx / 2, y + dy / 2));
            const double turn = wrapped(seed.angle(x + dx, y + dy) - seed.angle(x, y));
            sum[2 + up] -= site.has(1 - up, up) ? seed.turns() * reach * reach * turn / (q * h) : 0;
        }
        return sum;
    }

    template <class Field>
    LIGHTWELL_PORTABLE Gradient<4> gradient(const Field& field) const {
        const double per_h = field.lattice.per_spacing;
        const Surroundings near = surroundings(field);
        const double square = dot(near.psi, near.psi);
        const Complex of_psi =
            -per_h * per_h * ((near.east + near.west) + (near.north + near.south)) -
            lambda / 2 * (u * u - square) * near.psi;
        const double of_a_x = q * wedge(near.psi, near.east) + (near.north_east - near.south_east);
        const double of_a_y = q * wedge(near.psi, near.north) - (near.north_east - near.north_west);
        return {{of_psi[0], of_psi[1], per_h * of_a_x, per_h * of_a_y},
                8 * per_h * per_h + (1.5 * lambda + q * q) * larger(square, u * u)};
    }

    /// A site takes half of each link that meets it, and a quarter of each plaquette.
    template <class Field>
    LIGHTWELL_PORTABLE Vec<quantity_count> quantities(const Field& field) const {
        const double per_h = field.lattice.per_spacing;
        const Surroundings near = surroundings(field);
        const Vec<4> b{near.north_east, near.north_west, near.south_east, near.south_west};
        const double square = dot(near.psi, near.psi);
        const Vec<2> current{wedge(near.psi, near.east - near.west),
                             wedge(near.psi, near.north - near.south)};
        Vec<quantity_count> values{};
        values[magnetic_field] = (b[0] + b[1] + b[2] + b[3]) / 4;
        values[magnetic_energy] = dot(b, b) / 8;
        values[potential_energy] = lambda / 8 * (u * u - square) * (u * u - square);
        values[energy] = values[magnetic_energy] + values[potential_energy] +
                         per_h * per_h / 4 *
                             (dot(near.east, near.east) + dot(near.west, near.west) +
                              dot(near.north, near.north) + dot(near.south, near.south));
        values[charge] = -q * (0.5 / pi) * values[magnetic_field];
        values[magnitude] = std::sqrt(square);
        values[real_part] = near.psi[0];
        values[imaginary_part] = near.psi[1];
        values[supercurrent] = q * per_h / 2 * std::sqrt(dot(current, current));
        return values;
    }

private:
    /// Zero stands for a link or a plaquette that is not there.
    struct Surroundings {
        Complex psi;
        Complex east, west, north, south;  ///< A neighbour's psi carried along its link, less psi.
        double north_east, north_west, south_east, south_west;  ///< B on the plaquettes.
    };

    LIGHTWELL_PORTABLE static Complex psi_of(const Vec<4>& value) { return {value[0], value[1]}; }

    template <class Field>
    LIGHTWELL_PORTABLE Surroundings surroundings(const Field& field) const {
        // At an edge these are 0, so that the loads stay in the lattice without a branch.
        const int e = field.has(1, 0);
        const int w = field.has(-1, 0);
        const int n = field.has(0, 1);
        const int s = field.has(0, -1);
        const Vec<4> here = field(0, 0);
        const Vec<4> east = field(e, 0);
        const Vec<4> west = field(-w, 0);
        const Vec<4> north = field(0, n);
        const Vec<4> south = field(0, -s);
        const double north_west_a_x = field(-w, n)[2];
        const double south_east_a_y = field(e, -s)[3];
        const Vec<4> south_west = field(-w, -s);

        const double qh = q * field.lattice.spacing;
        const double per_h = field.lattice.per_spacing;
        const Complex psi = psi_of(here);
        const auto link = [&](int exists, double a, const Vec<4>& other) {
            const Complex difference = times(phasor(qh * a), psi_of(other)) - psi;
            return exists != 0 ? difference : Complex{};
        };
        const auto curl = [&](int exists, double right, double left, double top, double bottom) {
            return exists != 0 ? per_h * ((right - left) - (top - bottom)) : 0;
        };
        return {psi,
                link(e, here[2], east),
                link(w, -west[2], west),
                link(n, here[3], north),
                link(s, -south[3], south),
                curl(n & e, east[3], here[3], north[2], here[2]),
                curl(n & w, here[3], west[3], north_west_a_x, west[2]),
                curl(s & e, south_east_a_y, south[3], here[2], south[2]),
                curl(s & w, south[3], south_west[3], west[2], south_west[2])};
    }
};

}  // namespace lightwell::soliton::ginzburg_landau
