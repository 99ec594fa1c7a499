#pragma once

#include "theories/skyrmion.hpp"

namespace lightwell::soliton::chiral_magnet {

/// E = |grad m|^2 / 2 + c_x.(m x m_x) + c_y.(m x m_y) + b (1 - m3) + K (1 - m3^2), for a unit
/// vector m. The vectors c are the Dzyaloshinskii-Moriya interaction. There is no demagnetisation.
struct Theory {
    static constexpr std::string_view name = "chiral-magnet";
    static constexpr int components = 3;
    static constexpr Constraint constraint = Constraint::unit_vector;
    static constexpr int frozen_border = 2;

    enum Quantity {
        energy,
        charge,
        exchange_energy,
        dmi_energy,
        potential_energy,
        magnetic_charge,
        m1,
        m2,
        m3,
        quantity_count
    };

    static Description describe() {
        return {
            .name = name,
            .box = 10,
            .parameters = {{"K", 2},
                           {"b", 0},
                           {.name = "dmi",
                            .choices = {"bulk", "interfacial", "heusler", "hybrid"}}},
            .views = {{"energy", "energy density", energy},
                      {"charge", "topological charge density", charge, Look::with_sign, "coolwarm"},
                      {"field", "magnetisation", m1, Look::direction},
                      {"magnetic-charge", "magnetic charge density", magnetic_charge,
                       Look::with_sign, "coolwarm"}},
            .observables = {{"exchange_energy", exchange_energy},
                            {"dmi_energy", dmi_energy},
                            {"potential_energy", potential_energy}},
            .ansatzes =
                [](const Parameters& parameters) {
                    const std::string_view favoured[] = {"bloch", "neel", "anti", "hybrid"};
                    return skyrmion_ansatzes(favoured[static_cast<int>(parameters.at("dmi"))]);
                },
            .has_winding_zero = true};
    }

    double k;
    double b;
    double radius;
    Vec<3> c_x{};
    Vec<3> c_y{};

    Theory(const Parameters& parameters, const Lattice& lattice)
        : k(parameters.at("K")),
          b(parameters.at("b")),
          radius(seed_radius(k + b > 0 ? 1.3 / (k + b) : lattice.box, lattice)) {
        const double s = std::sqrt(0.5);
        const Vec<3> along_x[] = {{-1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-s, s, 0}};
        const Vec<3> along_y[] = {{0, -1, 0}, {-1, 0, 0}, {0, -1, 0}, {-s, -s, 0}};
        c_x = along_x[static_cast<int>(parameters.at("dmi"))];
        c_y = along_y[static_cast<int>(parameters.at("dmi"))];
    }

    LIGHTWELL_PORTABLE Vec<3> empty(const Site& /*site*/) const { return {0, 0, 1}; }

    LIGHTWELL_PORTABLE Vec<3> add(const Vec<3>& m, const Site& site, const Seed& seed) const {
        return add_skyrmion(m, site, seed, radius);
    }

    template <class Field>
    LIGHTWELL_PORTABLE Gradient<3> gradient(const Field& field) const {
        const auto [m_x, m_xx] = derivatives(field, 1, 0);
        const auto [m_y, m_yy] = derivatives(field, 0, 1);
        const Vec<3> of_potential{0, 0, -b - 2 * k * field(0, 0)[2]};
        const double per_h = field.lattice.per_spacing;
        return {of_potential - (m_xx + m_yy) - 2 * (cross(c_x, m_x) + cross(c_y, m_y)),
                (2 * steepest_second * per_h + 3 * steepest_first) * per_h + std::fabs(b) +
                    2 * std::fabs(k)};
    }

    template <class Field>
    LIGHTWELL_PORTABLE Vec<quantity_count> quantities(const Field& field) const {
        const Vec<3> m = field(0, 0);
        const Vec<3> m_x = derivatives(field, 1, 0).first;
        const Vec<3> m_y = derivatives(field, 0, 1).first;
        Vec<quantity_count> values{};
        values[exchange_energy] = (dot(m_x, m_x) + dot(m_y, m_y)) / 2;
        values[dmi_energy] = dot(c_x, cross(m, m_x)) + dot(c_y, cross(m, m_y));
        values[potential_energy] = b * (1 - m[2]) + k * (1 - m[2] * m[2]);
        values[energy] = values[exchange_energy] + values[dmi_energy] + values[potential_energy];
        values[charge] = charge_density(m, m_x, m_y);
        values[magnetic_charge] = -(m_x[0] + m_y[1]);
        values[m1] = m[0];
        values[m2] = m[1];
        values[m3] = m[2];
        return values;
    }
};

}  // namespace lightwell::soliton::chiral_magnet
