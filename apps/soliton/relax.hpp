#pragma once

#include <chrono>

#include "solver/solver.hpp"

namespace lightwell::soliton {

using Clock = std::chrono::steady_clock;

[[nodiscard]] inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// From now on Ctrl-C, SIGTERM and SIGHUP only set `interruption`, so that a run can save first.
void catch_interruptions();
/// The signal that has come, or 0.
[[nodiscard]] int interruption();

/// Whether the flow has converged, blown up or reached `last_step`.
[[nodiscard]] bool is_finished(const Solver& solver, std::int64_t last_step);

/// Runs the flow until it is finished or interrupted, with progress on a terminal's standard error.
void relax(Solver& solver, std::int64_t last_step);

/// What to try after a blow-up. `joint` comes between a cause and its remedy.
[[nodiscard]] std::string time_step_advice(const Solver& solver, std::string_view joint = ": ");

}  // namespace lightwell::soliton
