#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "solver/lattice.hpp"

// What a theory is written with. docs/solitons/adding-a-theory.md lists what it must supply.

namespace lightwell::soliton {

/// What the solver holds fixed. It takes the constraint's part out of a theory's gradient.
enum class Constraint : std::uint8_t {
    none,
    unit_vector,  ///< The field has length 1 at every site.
    unit_norm,    ///< The field's square integrates to 1.
};

template <int N>
struct Gradient {
    /// The energy's derivative by the field at a site, per unit area.
    Vec<N> value;
    /// A bound on how fast `value` changes with the field near the site: the square of the highest
    /// frequency there. The automatic time step comes from it.
    double stiffness;
};

/// A soliton to add. Its phase at the polar angle t about x, y is `turns() * t + phase`.
struct Seed {
    double x;
    double y;
    int winding;  ///< Not negative.
    int sense;    ///< 1 or -1.
    double phase;

    /// A soliton of no net winding is a ring round a core, each of which winds once.
    [[nodiscard]] LIGHTWELL_PORTABLE int turns() const {
        return sense * (winding > 0 ? winding : 1);
    }
    [[nodiscard]] LIGHTWELL_PORTABLE double distance(double to_x, double to_y) const {
        return std::sqrt((to_x - x) * (to_x - x) + (to_y - y) * (to_y - y));
    }
    [[nodiscard]] LIGHTWELL_PORTABLE double angle(double to_x, double to_y) const {
        return std::atan2(to_y - y, to_x - x);
    }
    [[nodiscard]] LIGHTWELL_PORTABLE Complex phasor_at(const Site& site) const {
        return phasor(turns() * angle(site.x(), site.y()) + phase);
    }
};

/// A kind of soliton.
struct Ansatz {
    std::string_view name;
    int sense = 1;
    double phase = 0;
};

/// A number, or with `choices` the index of a word.
struct Parameter {
    std::string_view name;
    double initial = 0;
    /// The values allowed, in words and as a test. Without them, any number will do.
    std::string_view rule{};
    bool (*allows)(double) = nullptr;
    std::vector<std::string_view> choices{};
};

[[nodiscard]] inline Parameter positive(std::string_view name, double initial) {
    return {name, initial, "more than 0", [](double value) { return value > 0; }};
}

[[nodiscard]] inline Parameter not_negative(std::string_view name, double initial) {
    return {name, initial, "0 or more", [](double value) { return value >= 0; }};
}

using Parameters = std::map<std::string_view, double>;

enum class Look : std::uint8_t {
    magnitude,  ///< One quantity, through the colormap.
    with_sign,  ///< The same, with zero in the colormap's middle.
    phase,      ///< Two quantities as a complex number.
    direction,  ///< Three quantities as a unit vector.
};

/// A picture of a theory's quantities, from `quantity` on.
struct View {
    std::string_view name;
    std::string_view label;
    int quantity = 0;
    Look look = Look::magnitude;
    std::string_view colormap = "inferno";

    [[nodiscard]] int channels() const {
        return look == Look::direction ? 3 : (look == Look::phase ? 2 : 1);
    }
};

/// The integral of a quantity.
struct Observable {
    std::string_view name;
    int quantity = 0;
};

inline constexpr int most_quantities = 12;

struct Description {
    std::string_view name;
    double box = 0;  ///< The default.
    std::vector<Parameter> parameters;
    std::vector<View> views;
    /// Beside the energy and the charge, which are every theory's first two quantities.
    std::vector<Observable> observables;
    /// The default comes first.
    std::vector<Ansatz> (*ansatzes)(const Parameters&) = nullptr;
    bool has_winding_zero = false;

    // Copied from the theory's constants.
    int components = 0;
    Constraint constraint = Constraint::none;
};

[[nodiscard]] inline std::vector<Ansatz> vortex_ansatzes(const Parameters& /*parameters*/) {
    return {{"vortex", 1}, {"antivortex", -1}};
}

/// Every theory of this build.
[[nodiscard]] const std::vector<Description>& theories();

}  // namespace lightwell::soliton
