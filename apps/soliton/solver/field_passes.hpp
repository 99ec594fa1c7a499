#pragma once

#include "solver/pass.hpp"

namespace lightwell::soliton {

/// Writes the field `from` with a soliton added; with no `from`, the theory's empty state.
template <class Theory>
struct Place : Model<Theory> {
    using Result = Totals<0, 0>;

    const double* from;
    double* to;
    Seed seed;

    LIGHTWELL_PORTABLE void visit(const Control& /*control*/, const Site& site,
                                  Result& /*result*/) const {
        if (from == nullptr) {
            site.store(to, this->theory.empty(site));
        } else {
            const auto value = this->load(site, from);
            site.store(to, this->is_free(site) ? this->theory.add(value, site, seed) : value);
        }
    }

    LIGHTWELL_PORTABLE void conclude(Control& /*control*/, const Result& /*result*/) const {}
};

/// Where to write some of a theory's quantities, one plane each.
struct Planes {
    double* values = nullptr;
    int first = 0;
    int count = 0;
};

/// Integrates the quantities over the free sites, and finds the residual.
template <class Theory>
struct Observe : Model<Theory> {
    static constexpr int quantities = Theory::quantity_count;
    static_assert(quantities <= most_quantities);
    using Result = Totals<quantities, 2>;

    const double* field;
    Planes planes;

    LIGHTWELL_PORTABLE void visit(const Control& control, const Site& site, Result& result) const {
        // A frozen site shows the nearest free one.
        const Site inner{site.lattice, nearest_free(site.column), nearest_free(site.row)};
        const typename Model<Theory>::Field around{inner, field};
        const Vec<quantities> values = this->theory.quantities(around);
        const auto g = this->gradient(control, around);
        const bool counts = this->is_free(site);
        for (int index = 0; index < quantities; ++index) {
            result.add(index, counts ? values[index] : 0);
            if (const int plane = index - planes.first; plane >= 0 && plane < planes.count) {
                // A density, though, must add up to its integral.
                planes.values[plane * site.lattice.sites() + site.offset()] =
                    counts || planes.count > 1 ? values[index] : 0;
            }
        }
        result.raise(0, largest_magnitude(g.value));
        result.raise(1, g.stiffness);
    }

    LIGHTWELL_PORTABLE void conclude(Control& control, const Result& result) const {
        for (int index = 0; index < quantities; ++index) {
            control.integrals[index] = result.sum(index) * this->lattice.cell_area();
        }
        control.residual = result.maximum(0);
        control.stiffness = result.maximum(1);
    }

private:
    [[nodiscard]] LIGHTWELL_PORTABLE int nearest_free(int index) const {
        const int last = this->lattice.side - 1 - Theory::frozen_border;
        return index < Theory::frozen_border ? Theory::frozen_border
                                             : (index > last ? last : index);
    }
};

// The three passes that keep `Constraint::unit_norm`.

template <class Theory>
struct FindNorm : Model<Theory> {
    using Result = Totals<2, 0>;

    const double* field;
    const double* velocity;

    LIGHTWELL_PORTABLE void visit(const Control& control, const Site& site, Result& result) const {
        const auto value = this->load(site, field);
        result.add(0, dot(value, value));
        result.add(1, dot(value, this->velocity_at(control, site, velocity)));
    }

    LIGHTWELL_PORTABLE void conclude(Control& control, const Result& result) const {
        control.norm = result.sum(0) * this->lattice.cell_area();
        control.overlap = result.sum(1) * this->lattice.cell_area();
    }
};

template <class Theory>
struct Rescale : Model<Theory> {
    using Result = Totals<0, 0>;

    double* field;
    double* velocity;

    LIGHTWELL_PORTABLE void visit(const Control& control, const Site& site,
                                  Result& /*result*/) const {
        const auto value = this->load(site, field);
        site.store(field, 1 / std::sqrt(control.norm) * value);
        site.store(velocity, this->velocity_at(control, site, velocity) -
                                 control.overlap / control.norm * value);
    }

    LIGHTWELL_PORTABLE void conclude(Control& /*control*/, const Result& /*result*/) const {}
};

template <class Theory>
struct FindMultiplier : Model<Theory> {
    using Result = Totals<1, 0>;

    const double* field;

    LIGHTWELL_PORTABLE void visit(const Control& /*control*/, const Site& site,
                                  Result& result) const {
        if (this->is_free(site)) {
            const typename Model<Theory>::Field around{site, field};
            result.add(0, dot(around(0, 0), this->theory.gradient(around).value));
        }
    }

    LIGHTWELL_PORTABLE void conclude(Control& control, const Result& result) const {
        control.multiplier = result.sum(0) * this->lattice.cell_area();
    }
};

}  // namespace lightwell::soliton
