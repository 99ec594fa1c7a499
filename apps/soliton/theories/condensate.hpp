#pragma once

#include "solver/theory.hpp"

namespace lightwell::soliton::condensate {

/// E = |grad psi|^2 / 2 + r^2 |psi|^2 / 2 + beta |psi|^4 / 2 - omega conj(psi) L_z psi, in the
/// units of the trap, for a complex psi of norm 1.
struct Theory {
    static constexpr std::string_view name = "condensate";
    static constexpr int components = 2;
    static constexpr Constraint constraint = Constraint::unit_norm;
    static constexpr int frozen_border = 2;

    enum Quantity {
        energy,
        charge,
        chemical_potential,
        angular_momentum,
        density,
        real_part,
        imaginary_part,
        quantity_count
    };

    static Description describe() {
        return {.name = name,
                .box = 16,
                .parameters = {not_negative("beta", 200),
                               {"omega", 0, "more than -1 and less than 1, or the trap cannot hold",
                                [](double omega) { return std::fabs(omega) < 1; }}},
                .views = {{"energy", "energy density", energy},
                          {"density", "density", density, Look::magnitude, "viridis"},
                          {"phase", "phase", real_part, Look::phase}},
                .observables = {{"chemical_potential", chemical_potential},
                                {"angular_momentum", angular_momentum}},
                .ansatzes = vortex_ansatzes};
    }

    double beta;
    double omega;
    double width2;  ///< The squared width of the Gaussian of least energy.
    double core2;   ///< The squared radius of a new vortex's core.

    Theory(const Parameters& parameters, const Lattice& lattice)
        : beta(parameters.at("beta")),
          omega(parameters.at("omega")),
          width2(std::sqrt(1 + beta / (2 * pi))),
          core2(larger(1 / width2, lattice.cell_area())) {}

    LIGHTWELL_PORTABLE Complex empty(const Site& site) const {
        const double r2 = site.x() * site.x() + site.y() * site.y();
        // Strong repulsion flattens the cloud's middle and sharpens its edge.
        const double s = r2 / width2;
        const double sharpness = 1 - 1 / width2;
        const double exponent = s * (0.5 - sharpness / 3) + sharpness * s * s * s / 16;
        return {site.is_within(frozen_border) ? std::exp(-exponent) : 0, 0};
    }

    LIGHTWELL_PORTABLE Complex add(const Complex& psi, const Site& site, const Seed& seed) const {
        const double r = seed.distance(site.x(), site.y());
        const double core = r / std::sqrt(r * r + seed.winding * core2);
        return std::pow(core, seed.winding) * times(psi, seed.phasor_at(site));
    }

    template <class Field>
    LIGHTWELL_PORTABLE Gradient<2> gradient(const Field& field) const {
        const Complex psi = field(0, 0);
        const auto [psi_x, psi_xx] = derivatives(field, 1, 0);
        const auto [psi_y, psi_yy] = derivatives(field, 0, 1);
        const double x = field.x();
        const double y = field.y();
        const double trap = x * x + y * y;
        const double repulsion = 2 * beta * dot(psi, psi);
        const double per_h = field.lattice.per_spacing;
        const double of_rotation =
            2 * std::fabs(omega) * (std::fabs(x) + std::fabs(y)) * steepest_first;
        return {(trap + repulsion) * psi - (psi_xx + psi_yy) - 2 * omega * l_z(x, y, psi_x, psi_y),
                (2 * steepest_second * per_h + of_rotation) * per_h + trap + 3 * repulsion};
    }

    template <class Field>
    LIGHTWELL_PORTABLE Vec<quantity_count> quantities(const Field& field) const {
        const Complex psi = field(0, 0);
        const Complex psi_x = derivatives(field, 1, 0).first;
        const Complex psi_y = derivatives(field, 0, 1).first;
        const double x = field.x();
        const double y = field.y();
        const double n = dot(psi, psi);
        Vec<quantity_count> values{};
        values[angular_momentum] = dot(psi, l_z(x, y, psi_x, psi_y));
        values[energy] = (squared_slope(field) + (x * x + y * y) * n + beta * n * n) / 2 -
                         omega * values[angular_momentum];
        values[chemical_potential] = values[energy] + beta * n * n / 2;
        const double turns = winding(field);
        values[charge] = turns != 0 && is_in_cloud(field) ? turns / field.lattice.cell_area() : 0;
        values[density] = n;
        values[real_part] = psi[0];
        values[imaginary_part] = psi[1];
        return values;
    }

private:
    LIGHTWELL_PORTABLE static Complex l_z(double x, double y, const Complex& psi_x,
                                          const Complex& psi_y) {
        const Complex around = x * psi_y - y * psi_x;
        return {around[1], -around[0]};
    }

    /// |grad psi|^2 in the form whose exact derivative is the gradient's Laplacian.
    template <class Field>
    LIGHTWELL_PORTABLE static double squared_slope(const Field& field) {
        const auto jumps = [&](int far) {
            const auto jump = [&](int across, int up) {
                const Complex difference = field(across, up) - field(0, 0);
                return dot(difference, difference);
            };
            return jump(far, 0) + jump(-far, 0) + jump(0, far) + jump(0, -far);
        };
        return (16 * jumps(1) - jumps(2)) / (24 * field.lattice.cell_area());
    }

    /// The phase's turns round the plaquette to the north-east.
    template <class Field>
    LIGHTWELL_PORTABLE static double winding(const Field& field) {
        const auto phase = [&](int across, int up) {
            return std::atan2(field(across, up)[1], field(across, up)[0]);
        };
        const Vec<4> at{phase(0, 0), phase(1, 0), phase(1, 1), phase(0, 1)};
        return std::nearbyint((wrapped(at[1] - at[0]) + wrapped(at[2] - at[1]) +
                               wrapped(at[3] - at[2]) + wrapped(at[0] - at[3])) /
                              (2 * pi));
    }

    /// Outside the cloud the phase is noise. A core is empty too, but has cloud on every side.
    template <class Field>
    LIGHTWELL_PORTABLE bool is_in_cloud(const Field& field) const {
        const double thin = 1e-3 / (pi * width2);
        for (int way = 0; way < 4; ++way) {
            const int across = way < 2 ? 1 - 2 * way : 0;
            const int up = way < 2 ? 0 : 5 - 2 * way;
            for (int far = 0;; ++far) {
                if (!field.has(far * across, far * up)) {
                    return false;
                }
                if (const Complex psi = field(far * across, far * up); dot(psi, psi) > thin) {
                    break;
                }
            }
        }
        return true;
    }
};

}  // namespace lightwell::soliton::condensate
