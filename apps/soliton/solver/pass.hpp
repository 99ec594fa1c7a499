#pragma once

#include "solver/control.hpp"

// A pass visits every site once. It is a plain struct with a `lattice`, a type `Result`, and:
//   visit(control, site, result)   adds a site's part to the result
//   conclude(control, result)      runs once, after all sites
// Results are merged in a fixed order, so a run repeats bit for bit. A halted flow skips all
// passes.

namespace lightwell::soliton {

template <int Sums, int Maxima>
struct Totals {
    static constexpr int count = Sums + Maxima;
    double values[count > 0 ? count : 1] = {};

    LIGHTWELL_PORTABLE void add(int index, double value) { values[index] += value; }
    LIGHTWELL_PORTABLE void raise(int index, double value) {
        values[Sums + index] = larger(values[Sums + index], value);
    }
    [[nodiscard]] LIGHTWELL_PORTABLE double sum(int index) const { return values[index]; }
    [[nodiscard]] LIGHTWELL_PORTABLE double maximum(int index) const {
        return values[Sums + index];
    }

    LIGHTWELL_PORTABLE void merge(const Totals& other) {
        for (int index = 0; index < count; ++index) {
            values[index] = index < Sums ? values[index] + other.values[index]
                                         : larger(values[index], other.values[index]);
        }
    }
};

/// What every pass of a theory has.
template <class Theory>
struct Model {
    using Value = Vec<Theory::components>;
    using Field = FieldAt<Theory::components>;

    Theory theory;
    Lattice lattice;

    [[nodiscard]] LIGHTWELL_PORTABLE static bool is_free(const Site& site) {
        return site.is_within(Theory::frozen_border);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static Value load(const Site& site, const double* field) {
        return site.load<Theory::components>(field);
    }

    [[nodiscard]] LIGHTWELL_PORTABLE static Value velocity_at(const Control& control,
                                                              const Site& site,
                                                              const double* velocity) {
        return control.is_moving ? load(site, velocity) : Value{};
    }

    /// The gradient along the constraint, at a free site.
    template <class AnyField>
    [[nodiscard]] LIGHTWELL_PORTABLE auto gradient(const Control& control,
                                                   const AnyField& field) const {
        auto result = theory.gradient(field);
        if constexpr (Theory::constraint == Constraint::unit_vector) {
            result.value = result.value - dot(result.value, field(0, 0)) * field(0, 0);
        } else if constexpr (Theory::constraint == Constraint::unit_norm) {
            result.value = result.value - control.multiplier * field(0, 0);
        }
        return result;
    }

    LIGHTWELL_PORTABLE static void constrain([[maybe_unused]] Value& value,
                                             [[maybe_unused]] Value& velocity) {
        if constexpr (Theory::constraint == Constraint::unit_vector) {
            value = 1 / std::sqrt(dot(value, value)) * value;
            velocity = velocity - dot(velocity, value) * value;
        }
    }
};

}  // namespace lightwell::soliton
