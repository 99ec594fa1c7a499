#include "solver/solver.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "solver/text.hpp"

namespace lightwell::soliton {

void write_into(const Array& array, std::int64_t offset, const void* bytes, std::size_t size) {
    std::byte* to = static_cast<std::byte*>(array.data()) + offset;
#if LIGHTWELL_WITH_CUDA
    if (array.device().kind == DeviceKind::cuda) {
        write_into_cuda(to, bytes, size);
        return;
    }
#endif
    std::memcpy(to, bytes, size);
}

Motion Solver::Arrays::motion() const {
    return {static_cast<double*>(field.data()), static_cast<double*>(velocity.data())};
}

Solver::Arrays Solver::allocate() const {
    const int side = setup_.lattice.side;
    const int components = setup_.theory->components;
    try {
        // The host's limit is checked for each allocation, and does not count untouched pages.
        if (device_.kind == DeviceKind::cpu) {
            (void)Array(DType::float64, {4, components, side, side});
        }
        return {Array(DType::float64, {components, side, side}, device_),
                Array(DType::float64, {components, side, side}, device_)};
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::out_of_memory && error.kind() != ErrorKind::too_large) {
            throw;
        }
        throw Error(
            ErrorKind::out_of_memory,
            fmt::format("a grid of {} is too large for the memory of {}: it needs {:.1f} GB", side,
                        to_string(device_), 32e-9 * components * side * side));
    }
}

Solver::Solver(Setup setup, const Flow& flow, Device device)
    : setup_(std::move(setup)),
      device_(device),
      device_control_(DType::uint8, {sizeof(Control)}, device),
      now_(allocate()),
      spare_(allocate()) {
    make_kernels();
    clear();
    set_flow(flow);
}

Solver::Solver(const State& state, Device device) : Solver(state.setup, state.flow, device) {
    write_into(now_.field, 0, state.field.data(), state.field.size_in_bytes());
    write_into(now_.velocity, 0, state.velocity.data(), state.velocity.size_in_bytes());
    control_.steps = state.steps;
    control_.is_moving =
        std::ranges::any_of(values_of(state.velocity), [](double speed) { return speed != 0; });
    control_.dt = state.next_dt;
    send_control();
    kernels_->find_multiplier(now_.motion().field);
    measure();
    placed_charge_ = std::round(charge());
    starting_energy_ = std::max(state.starting_energy, energy());
    starting_stiffness_ = control_.stiffness;
    starting_step_ = steps();
    // The fields may have been edited since the step was chosen.
    if (const double fitting = automatic_dt(starting_stiffness_);
        !flow_.dt && control_.dt > 1.25 * fitting) {
        control_.dt = fitting;
    }
}

void Solver::make_kernels() {
    auto* control = static_cast<Control*>(device_control_.data());
    if (device_.kind == DeviceKind::cpu) {
        kernels_ = host_kernels(setup_, control);
        return;
    }
#if LIGHTWELL_WITH_CUDA
    kernels_ = cuda_kernels(setup_, control, device_);
#else
    throw Error(ErrorKind::unavailable, "this build has no CUDA kernels");
#endif
}

void Solver::send_control() {
    write_into(device_control_, 0, &control_, sizeof control_);
}

Halt Solver::fetch_control() {
    std::memcpy(&control_, device_control_.to(Device::cpu()).data(), sizeof control_);
    return std::exchange(control_.halt, Halt::none);
}

void Solver::measure() {
    kernels_->observe(now_.motion().field, {});
    fetch_control();
}

double Solver::automatic_dt(double stiffness) const {
    return flow_.integrator == Integrator::rk4 ? rk4_time_step(stiffness)
                                               : nesterov_time_step(setup_.lattice);
}

void Solver::start_from_rest() {
    control_.is_moving = false;
    send_control();
    kernels_->normalise(now_.motion());
    kernels_->find_multiplier(now_.motion().field);
    measure();
    starting_energy_ = energy();
    starting_stiffness_ = control_.stiffness;
    starting_step_ = steps();
    control_.dt = flow_.dt.value_or(automatic_dt(starting_stiffness_));
    if (!std::isfinite(energy() + residual())) {
        has_blown_up_ = true;
        refuse(
            "a grid of {} over a box of {} cannot represent this field; its energy is not finite",
            setup_.lattice.side, setup_.lattice.box);
    }
}

void Solver::clear() {
    control_.steps = 0;
    has_blown_up_ = false;
    placed_charge_ = 0;
    send_control();
    kernels_->place(nullptr, now_.motion().field, {});
    start_from_rest();
}

void Solver::place(const Placement& placement) {
    const Seed seed = setup_.seed_for(placement);
    send_control();
    kernels_->place(now_.motion().field, now_.motion().field, seed);
    placed_charge_ -= seed.sense * seed.winding;
    start_from_rest();
}

void Solver::set_parameters(const Parameters& parameters) {
    if (parameters != setup_.parameters) {
        setup_.parameters = parameters;
        make_kernels();
        start_from_rest();
    }
}

void Solver::set_flow(const Flow& flow) {
    flow.check();
    const Flow before = std::exchange(flow_, flow);
    // A velocity means something else to the other integrator.
    if (flow.integrator != before.integrator) {
        control_.is_moving = false;
    }
    if (flow.integrator != before.integrator || flow.dt != before.dt) {
        control_.dt = flow.dt.value_or(automatic_dt(control_.stiffness));
    }
    if (flow.arrests != before.arrests) {
        starting_step_ = steps();
    }
    control_.is_dt_automatic = !flow.dt;
    control_.tolerance = flow.tolerance;
    control_.arrests = flow.arrests;
}

void Solver::advance(std::int64_t count) {
    if (has_blown_up_) {
        return;
    }
    const bool alternates = flow_.integrator == Integrator::nesterov;
    const std::int64_t first_step = steps();
    Motion state = now_.motion();
    Motion spare = spare_.motion();
    send_control();
    for (std::int64_t step = 0; step < count; ++step) {
        if (alternates) {
            kernels_->nesterov_step(state, spare);
            std::swap(state, spare);
        } else {
            kernels_->rk4_step(state, spare);
        }
        kernels_->normalise(state);
        kernels_->find_multiplier(state.field);
    }
    const Halt halt = fetch_control();
    if (alternates && (steps() - first_step) % 2 != 0) {
        std::swap(now_, spare_);
    }
    if (halt != Halt::none) {
        send_control();
    }
    measure();
    has_blown_up_ = halt == Halt::blown_up || is_noise();
}

/// A constrained field cannot overflow, and turns to noise instead.
bool Solver::is_noise() const {
    const double ceiling = starting_energy_ + std::fabs(starting_energy_) / 4 + 1;
    // A step that is only just unstable adds little energy, but leaves sites jumping to and fro.
    constexpr std::int64_t steps_to_settle = 250;
    constexpr double large_jump = 0.02;
    const bool rattles = flow_.dt.value_or(0) > stable_dt() && flow_.arrests &&
                         steps() - starting_step_ > steps_to_settle &&
                         residual() * dt() * dt() > large_jump;
    return !(energy() < ceiling) || !std::isfinite(residual()) || rattles;
}

std::optional<double> Solver::unkept_charge() const {
    const bool is_lost = setup_.theory->constraint == Constraint::unit_vector && !has_blown_up_ &&
                         std::fabs(charge() - placed_charge_) > 0.5;
    // The sum turns -0 into 0.
    return is_lost ? std::optional(placed_charge_ + 0.0) : std::nullopt;
}

ArrayView Solver::picture(const View& view, const std::optional<Placement>& preview) {
    const int channels = view.channels();
    if (channels > setup_.theory->components) {
        refuse("the view {} has more channels than the field has components", view.name);
    }
    const double* field = now_.motion().field;
    const Motion spare = spare_.motion();
    if (preview) {
        kernels_->place(field, spare.field, setup_.seed_for(*preview));
        kernels_->normalise({spare.field, spare.velocity});
        field = spare.field;
    }
    kernels_->observe(field, {spare.velocity, view.quantity, channels});
    const int side = setup_.lattice.side;
    return {.data = spare.velocity,
            .dtype = DType::float64,
            .shape = channels > 1 ? Dims{channels, side, side} : Dims{side, side},
            .stream = spare_.velocity.stream()};
}

Array Solver::host_picture(const View& view) {
    Array copy(DType::float64, picture(view).shape);
    write_into(copy, 0, spare_.velocity.to(Device::cpu()).data(), copy.size_in_bytes());
    return copy;
}

State Solver::state() const {
    const Array velocity = now_.velocity.to(Device::cpu());
    if (!control_.is_moving) {
        std::memset(velocity.data(), 0, velocity.size_in_bytes());
    }
    return {setup_,  flow_, steps(), control_.dt, starting_energy_, now_.field.to(Device::cpu()),
            velocity};
}

}  // namespace lightwell::soliton
