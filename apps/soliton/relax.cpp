#include "relax.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>

#include <fmt/core.h>

namespace lightwell::soliton {
namespace {

std::atomic<int> caught_signal = 0;

}  // namespace

void catch_interruptions() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // A hang-up stays ignored under nohup.
        if (std::signal(signal, [](int number) { caught_signal = number; }) == SIG_IGN &&
            signal == SIGHUP) {
            (void)std::signal(signal, SIG_IGN);
        }
    }
}

int interruption() {
    return caught_signal;
}

bool is_finished(const Solver& solver, std::int64_t last_step) {
    return solver.has_converged() || solver.has_blown_up() || solver.steps() >= last_step;
}

void relax(Solver& solver, std::int64_t last_step) {
    // Long enough that the wait after a batch costs little, and short enough to answer Ctrl-C.
    constexpr std::int64_t longest_batch = 256;
    constexpr double batch_seconds = 0.05;
    const bool is_watched = isatty(STDERR_FILENO) != 0;
    std::optional<Clock::time_point> last_report;
    for (std::int64_t batch = 1; !is_finished(solver, last_step) && interruption() == 0;) {
        const Clock::time_point start = Clock::now();
        solver.advance(std::min(batch, last_step - solver.steps()));
        if (seconds_since(start) < batch_seconds) {
            batch = std::min(2 * batch, longest_batch);
        }
        if (is_watched && (!last_report || seconds_since(*last_report) > 0.1)) {
            (void)std::fprintf(stderr,
                               "\rstep %lld   energy %.9g   charge %.4f   residual %.2e\33[K",
                               static_cast<long long>(solver.steps()), solver.energy(),
                               solver.charge(), solver.residual());
            last_report = Clock::now();
        }
    }
    if (last_report) {
        (void)std::fputs("\r\33[K", stderr);
    }
}

std::string time_step_advice(const Solver& solver, std::string_view joint) {
    const double safer = std::min(solver.stable_dt(), solver.flow().dt.value_or(1e300)) / 2;
    if (solver.flow().dt.value_or(0) > solver.stable_dt()) {
        return fmt::format("try a smaller time step, such as --dt {:.2g}", safer);
    }
    return fmt::format(
        "the field may be too sharp for this grid at any time step{}"
        "try a finer grid, a lower winding, or --dt {:.2g}",
        joint, safer);
}

}  // namespace lightwell::soliton
