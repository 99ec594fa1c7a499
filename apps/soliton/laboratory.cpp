#include "laboratory.hpp"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <thread>

#include <lightwell/view/recorder.hpp>
#include <lightwell/view/server.hpp>

#include "relax.hpp"
#include "solver/text.hpp"

namespace lightwell::soliton {
namespace {

using Seconds = std::chrono::duration<double>;
constexpr Seconds frame_period{1. / 60};

/// Chooses each frame's steps. A GPU could finish within one frame, so after a change it starts
/// slowly, and gathers pace until the frame's time is used up.
class Pace {
public:
    [[nodiscard]] std::int64_t steps() const { return static_cast<std::int64_t>(steps_); }
    void restart() { steps_ = 1; }

    /// From the last frame's times. Where drawing is slow anyway, the steps may take as long.
    void learn(double stepping, double drawing) {
        const double period = frame_period.count();
        const double growth = std::pow(1.05, std::clamp((stepping + drawing) / period, 1., 14.));
        const double room = std::max(0.9 * period, drawing) / std::max(stepping, 1e-9);
        steps_ = std::clamp(steps_ * std::min(growth, room), 1., 1e5);
    }

private:
    double steps_ = 1;
};

class FrameRate {
public:
    double update(std::uint64_t frames) {
        if (const double seconds = seconds_since(start_); seconds > 0.5) {
            rate_ = static_cast<double>(frames - frames_) / seconds;
            restart(frames);
        }
        return rate_;
    }

    void restart(std::uint64_t frames) {
        start_ = Clock::now();
        frames_ = frames;
    }

private:
    Clock::time_point start_ = Clock::now();
    std::uint64_t frames_ = 0;
    double rate_ = 0;
};

class Laboratory {
public:
    Laboratory(Solver& solver, Saver& saver, const Options& options, const DisplayOptions& looks,
               std::size_t view, std::optional<std::int64_t> last_step)
        : solver_(solver),
          saver_(saver),
          options_(options),
          last_step_(last_step),
          display_(solver, looks),
          controls_(solver.setup(), display_.figure().panel(0, 0),
                    {.runs = last_step.has_value(), .arrests = solver.flow().arrests, .view = view},
                    looks.can_quit),
          wishes_(controls_.take()) {
        display_.figure().on_key([this](const KeyEvent& key) { return controls_.on_key(key); });
        display_.figure().on_mouse(
            [this](const MouseEvent& event) { return controls_.on_mouse(event); });
        display_.show(solver_, wishes_);
        open_sinks();
    }

    void run() {
        try {
            run_frames();
            close_sinks();
        } catch (...) {
            // A window or a video that fails must not take the work with it.
            if (saver_.has_work_to_rescue()) {
                save();
            }
            throw;
        }
    }

private:
    void run_frames() {
        // Orders that came before the window closed are still carried out.
        for (bool is_last = false; !is_last;) {
            const Clock::time_point start = Clock::now();
            is_last = interruption() != 0 || (viewer_ && !viewer_->is_open());
            wishes_ = controls_.take();
            obey();
            is_last |= wishes_.quits || (last_step_ && is_finished(solver_, *last_step_));
            const bool flows =
                wishes_.runs && !is_last && !solver_.has_converged() && !solver_.has_blown_up();
            if (flows) {
                advance();
            }
            if (flows || wishes_.have_changed) {
                show();
                if (viewer_) {
                    std::this_thread::sleep_until(start + frame_period);
                }
            } else if (viewer_ && !is_last) {
                controls_.wait(3 * frame_period);
                frame_rate_.restart(viewer_->frames());
            }
        }
    }

    void open_sinks() {
        const Figure& figure = display_.figure();
        if (options_.record) {
            recorder_ = figure.record(*options_.record, options_.fps.value_or(30));
        }
        if (options_.serve) {
            // The laboratory paces its own frames, and is there to be watched.
            ServerOptions settings{.port = *options_.serve, .quiet = options_.json, .budget = 1};
            settings.host = options_.host.value_or(settings.host);
            settings.allowed_hosts = {options_.allowed_hosts.value_or("")};
            Server server = figure.serve(settings);
            if (settings.quiet) {
                (void)std::fputs(server.instructions().c_str(), stderr);
            }
            // A server is a viewer, and the rest of it is only its address.
            viewer_.emplace(static_cast<Viewer&&>(server));
        } else if (!last_step_) {
            try {
                viewer_.emplace(figure, ViewerOptions{.budget = 1});
            } catch (const Error& error) {
                throw Error(error.kind(),
                            fmt::format("{}; --serve and --relax need no window", error.what()));
            }
        }
        if (recorder_) {
            recorder_->add_frame();
        }
    }

    void close_sinks() {
        if (recorder_) {
            recorder_->close();
        }
        if (viewer_) {
            viewer_->close();
            // It throws the failure, if one closed it.
            viewer_->wait();
        }
    }

    void tell(const std::string& words) {
        (void)std::fprintf(stderr, "lightwell-soliton: %s\n", words.c_str());
        display_.set_notice(words);
    }

    void save() {
        try {
            const std::string name = saver_.save();
            tell(fmt::format("saved step {} as {}", solver_.steps(), quote(name)));
        } catch (const Error& error) {
            tell(error.what());
        }
    }

    void obey() {
        Flow flow = solver_.flow();
        flow.arrests = wishes_.arrests;
        solver_.set_flow(flow);
        for (const Order& order : wishes_.orders) {
            if (order.kind == Order::Kind::save) {
                save();
                continue;
            }
            if (order.kind == Order::Kind::clear) {
                solver_.clear();
            } else if (solver_.has_blown_up()) {
                continue;
            } else {
                solver_.place(order.placement);
            }
            display_.set_notice("");
            display_.restart_plot();
            pace_.restart();
        }
    }

    void advance() {
        const Clock::time_point start = Clock::now();
        const std::int64_t left =
            last_step_.value_or(std::numeric_limits<std::int64_t>::max()) - solver_.steps();
        solver_.advance(std::min(options_.steps_per_frame.value_or(pace_.steps()), left));
        // With nobody watching live, there is no frame rate to hold.
        pace_.learn(viewer_ ? seconds_since(start) : 0, drawing_seconds_);
        if (solver_.has_blown_up()) {
            if (!last_step_) {
                tell("the flow blew up; " + time_step_advice(solver_));
            }
            display_.set_notice("the flow blew up; Delete starts again\n" +
                                time_step_advice(solver_, ":\n"));
        }
    }

    void show() {
        std::optional<double> rate;
        if (viewer_) {
            // The last frame was being drawn during these steps.
            if (!options_.serve) {
                const Clock::time_point start = Clock::now();
                viewer_->flush(Seconds(1));
                drawing_seconds_ = seconds_since(start);
            }
            rate = frame_rate_.update(viewer_->frames());
        }
        display_.show(solver_, wishes_, rate);
        if (recorder_) {
            recorder_->add_frame();
        }
    }

    Solver& solver_;
    Saver& saver_;
    const Options& options_;
    std::optional<std::int64_t> last_step_;
    Display display_;
    Controls controls_;
    Wishes wishes_;
    Pace pace_;
    double drawing_seconds_ = 0;
    FrameRate frame_rate_;
    std::optional<Recorder> recorder_;
    /// Last, so that its thread has ended before the controls that it calls are gone.
    std::optional<Viewer> viewer_;
};

}  // namespace

void run_laboratory(Solver& solver, Saver& saver, const Options& options,
                    const DisplayOptions& looks, std::size_t view,
                    std::optional<std::int64_t> last_step) {
    Laboratory(solver, saver, options, looks, view, last_step).run();
}

}  // namespace lightwell::soliton
