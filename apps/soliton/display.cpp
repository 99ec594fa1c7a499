#include "display.hpp"

#include "solver/text.hpp"

namespace lightwell::soliton {
namespace {

constexpr std::string_view help =
    "N, Space:  run or pause\n"
    "K:  arrest on or off\n"
    "F1:  next view\n"
    "V:  start or stop placing solitons\n"
    "Click:  place one; drag to turn it\n"
    "A:  next ansatz\n"
    "1 to 9:  winding number\n"
    "Delete:  remove all solitons\n"
    "O:  save the state\n"
    "\n"
    "Drag:  pan (while placing, the middle button)\n"
    "Wheel, right drag:  zoom\n"
    "R:  reset the view\n"
    "C:  next colormap\n"
    "S:  save a screenshot\n"
    "H:  this help";

/// The outer edges of the outermost sites' cells.
Interval edges_of(const Lattice& lattice) {
    const double half = (lattice.box + lattice.spacing) / 2;
    return {-half, half};
}

ImageOptions image_options(const View& view, const Lattice& lattice,
                           const std::optional<Colormap>& colormap) {
    const auto [from, to] = edges_of(lattice);
    ImageOptions options{.colormap = colormap.value_or(Colormap(view.colormap)),
                         .norm = view.look == Look::with_sign ? Norm::symmetric : Norm::linear,
                         .interpolation = Interpolation::bilinear,
                         .extent = ImageExtent{from, to, from, to},
                         .origin = Origin::lower};
    if (view.channels() > 1) {
        options.kind = view.look == Look::phase ? ImageKind::complex : ImageKind::direction;
        options.channel_axis = ChannelAxis::first;
    }
    return options;
}

std::string status_line(const Solver& solver, std::optional<double> frame_rate) {
    // Rounded first, so that a tiny negative charge does not show as -0.
    const double charge = std::round(solver.charge() * 1e4) / 1e4 + 0.0;
    return fmt::format("step {}   energy {:#.7g}   charge {:.4f}   residual {:.1e}{}",
                       solver.steps(), solver.energy(), charge, solver.residual(),
                       frame_rate ? fmt::format("   {:.0f} fps", *frame_rate) : "");
}

std::string mode_line(const Solver& solver, const Wishes& wishes, bool is_interactive) {
    std::string_view activity = wishes.runs ? "running" : "paused";
    if (solver.has_blown_up()) {
        activity = "blown up";
    } else if (wishes.runs && solver.has_converged()) {
        activity = "converged";
    }
    return fmt::format("{}   arrest {}{}", activity, wishes.arrests ? "on" : "off",
                       is_interactive ? "   N runs, V places, H helps" : "");
}

}  // namespace

Display::Display(const Solver& solver, const DisplayOptions& options)
    : options_(options),
      figure_({.size = options.size,
               .title = fmt::format("{0}, on {1}×{1}", solver.setup().summary(),
                                    solver.setup().lattice.side),
               .columns = options.plots_energy ? 2 : 1,
               .theme = Theme::dark}) {
    // Fixed, so that clicks land in the same place while one view replaces another.
    figure_.limits(edges_of(solver.setup().lattice), edges_of(solver.setup().lattice));
    figure_.set_aspect(Aspect::equal);
    figure_.set_labels("x", "y");
    if (options.plots_energy) {
        plot_.emplace(figure_.panel(0, 1), solver.device());
        help_ = figure_.panel(0, 1).text("", {.x = 0.12, .y = 0.96, .size = 14});
    }
}

void Display::restart_plot() {
    if (plot_) {
        plot_->restart();
    }
}

void Display::show_field(Solver& solver, const Wishes& wishes) {
    const View& view = solver.setup().theory->views[wishes.view];
    const ArrayView planes =
        solver.picture(view, wishes.shows_next ? std::optional(wishes.next) : std::nullopt);
    if (&view == view_) {
        image_->update(planes);
    } else {
        figure_.clear();
        image_ =
            figure_.image(planes, image_options(view, solver.setup().lattice, options_.colormap));
        caption_ = figure_.text("");
        view_ = &view;
    }
    std::string caption(view.label);
    caption += view.look == Look::phase ? " as hue, magnitude as brightness" : "";
    if (wishes.is_placing) {
        caption +=
            fmt::format("\nplacing: {}, winding {}", wishes.next.ansatz.name, wishes.next.winding);
    }
    if (const auto placed = solver.unkept_charge()) {
        caption += fmt::format("\ncharge {} was placed; some fell through the grid", *placed);
    }
    caption_->update(notice_.empty() ? caption : caption + "\n" + notice_);
}

void Display::show(Solver& solver, const Wishes& wishes, std::optional<double> frame_rate) {
    show_field(solver, wishes);
    if (plot_) {
        if (!solver.has_blown_up()) {
            plot_->add(solver.steps(), solver.energy());
        }
        const char* way_out = options_.can_quit ? "\nEsc:  quit" : "";
        help_->update(wishes.shows_help ? std::string(help) + way_out : "");
        figure_.panel(0, 1).set_title(mode_line(solver, wishes, options_.is_interactive));
    }
    figure_.panel(0, 0).set_title(status_line(solver, frame_rate));
}

}  // namespace lightwell::soliton
