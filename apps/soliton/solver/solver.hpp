#pragma once

#include <memory>
#include <span>

#include <lightwell/core/array.hpp>

#include "solver/kernels.hpp"

namespace lightwell::soliton {

/// All that a run needs to continue exactly.
struct State {
    Setup setup;
    Flow flow;
    std::int64_t steps;
    double next_dt;
    /// The energy when the flow last started from rest, which it cannot pass while it is stable.
    double starting_energy;
    /// On the host: float64 of shape (components, side, side).
    Array field;
    Array velocity;
};

/// The elements of a float64 array on the host.
[[nodiscard]] inline std::span<const double> values_of(const Array& array) {
    return {static_cast<const double*>(array.data()), array.size_in_bytes() / sizeof(double)};
}

/// Relaxes a field on one device. A call that changes the field returns with its energy, charge and
/// residual measured.
class Solver {
public:
    /// Starts in the theory's empty state. Throws `out_of_memory` or `invalid_argument`.
    Solver(Setup setup, const Flow& flow, Device device);
    Solver(const State& state, Device device);

    /// These three bring the field to rest. The parameters are those of the same theory.
    void place(const Placement& placement);
    void clear();
    void set_parameters(const Parameters& parameters);

    void set_flow(const Flow& flow);

    /// Takes `count` steps, or stops where the residual is under the tolerance or the flow blows
    /// up. The host waits at the end, and not between steps.
    void advance(std::int64_t count);

    /// The view's planes on the solver's device, of shape (side, side) or (channels, side, side),
    /// as they would be with `preview` placed. They last until the next call on the solver.
    [[nodiscard]] ArrayView picture(const View& view, const std::optional<Placement>& preview = {});
    /// A copy on the host.
    [[nodiscard]] Array host_picture(const View& view);

    /// Its arrays may be the solver's own, and then last until the field changes.
    [[nodiscard]] State state() const;

    [[nodiscard]] const Setup& setup() const { return setup_; }
    [[nodiscard]] const Flow& flow() const { return flow_; }
    [[nodiscard]] Device device() const { return device_; }
    [[nodiscard]] std::int64_t steps() const { return control_.steps; }
    [[nodiscard]] double dt() const { return control_.dt; }
    [[nodiscard]] double integral(int quantity) const { return control_.integrals[quantity]; }
    [[nodiscard]] double energy() const { return integral(0); }
    [[nodiscard]] double charge() const { return integral(1); }
    [[nodiscard]] double residual() const { return control_.residual; }
    [[nodiscard]] bool has_converged() const {
        return !has_blown_up_ && residual() < flow_.tolerance;
    }
    [[nodiscard]] bool has_blown_up() const { return has_blown_up_; }
    /// The charge that was resumed and placed, if the field should have kept it and has not. Only a
    /// unit vector's is conserved: vortices may leave.
    [[nodiscard]] std::optional<double> unkept_charge() const;
    /// The automatic step for the field as it was when the flow last started.
    [[nodiscard]] double stable_dt() const { return automatic_dt(starting_stiffness_); }

private:
    /// A field and its velocity, or room for them.
    struct Arrays {
        Array field;
        Array velocity;

        [[nodiscard]] Motion motion() const;
    };

    [[nodiscard]] Arrays allocate() const;
    void make_kernels();
    void send_control();
    Halt fetch_control();
    void measure();
    void start_from_rest();
    [[nodiscard]] bool is_noise() const;
    [[nodiscard]] double automatic_dt(double stiffness) const;

    Setup setup_;
    Flow flow_;
    Device device_;
    Control control_;
    Array device_control_;
    Arrays now_;
    /// A step's intermediate values; between steps, previews and pictures.
    Arrays spare_;
    std::unique_ptr<Kernels> kernels_;
    double placed_charge_ = 0;
    double starting_energy_ = 0;
    double starting_stiffness_ = 0;
    std::int64_t starting_step_ = 0;
    bool has_blown_up_ = false;
};

}  // namespace lightwell::soliton
