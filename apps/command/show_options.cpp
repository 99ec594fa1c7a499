#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "option_values.hpp"
#include "show.hpp"
#include "subcommands.hpp"

namespace lightwell::command {
namespace {

std::string colormap_help() {
    std::string help;
    for (const std::string_view name : Colormap::names()) {
        help.append(name).append(name == Colormap().name() ? " (default), " : ", ");
    }
    return help + "or one with _r for its reverse";
}

using Text = const std::string&;

/// Adds options to one group of the help. Without `kinds`, an option suits every kind of plot.
struct OptionGroup {
    CLI::App* command;
    PlotRequest* plot;
    std::string title;

    void operator()(Text name, Text value_name, Text help, const std::vector<Kind>& kinds,
                    const std::function<void(Text)>& store) const {
        const auto store_or_blame = [name, kinds, store, request = plot](Text text) {
            try {
                store(text);
            } catch (const std::exception& error) {
                throw CLI::ValidationError(name, error.what());
            }
            if (!kinds.empty()) {
                request->restrictions.push_back({name, kinds});
            }
        };
        command->add_option_function<std::string>(name, store_or_blame, help)
            ->type_name(value_name)
            ->group(title);
    }
};

void add_figure_options(CLI::App* command, Request* request) {
    const OptionGroup option{command, &request->plot, "Options"};
    option("--kind", "KIND",
           "image, line, scatter, histogram, direction or complex (default: by the shape)", {},
           [=](Text text) { request->plot.kind = parse_kind(text); });
    option("--out", "FILE.png", "Write a picture, and open no window", {},
           [=](Text text) { request->output = text; });
    option("--size", "WxH", "The size of the picture or the window", {},
           [=](Text text) { request->figure.size = parse_size(text); });
    command->add_flag("--bare", request->figure.bare,
                      "No title, axes or colour bar; without --size, one pixel an element");
    option("--title", "TEXT", "The title (default: the file's name and the key)", {},
           [=](Text text) { request->title = text; });
    option("--theme", "NAME", "light (default) or dark", {},
           [=](Text text) { request->figure.theme = parse_theme(text); });
    option("--device", "NAME", "auto (default), cuda or cpu", {},
           [=](Text text) { request->device = parse_device(text); });
    command->add_flag("--no-vsync", request->no_vsync, "Do not wait for the display's refresh");
}

void add_watching_options(CLI::App* command, Request* request) {
    const OptionGroup option{command, &request->plot, "Browser and video"};
    option("--serve", "[PORT]", "Show it in a web page, until Ctrl-C (default port: any)", {},
           [=](Text text) {
               CLI::Option* file = command->get_option("FILE");
               if (file->empty() && text.find_first_not_of("0123456789") != std::string::npos) {
                   // In `--serve field.npy`, what was taken for the port is the file.
                   file->add_result(text)->run_callback();
                   request->port = 0;
               } else {
                   request->port = text.empty() ? 0 : parse_port(text);
               }
           });
    CLI::Option* serve = command->get_option("--serve")->expected(0, 1)->excludes("--out");
    option("--host", "ADDRESS", "Where to listen (default: 127.0.0.1)", {},
           [=](Text text) { request->host = text; });
    command->get_option("--host")->needs(serve);
    option("--record", "FILE",
           "Write .mp4, .webm, .gif or numbered .png: a frame for each array of a stack, or else "
           "what you do in the window or the page",
           {}, [=](Text text) { request->recording = text; });
    option("--fps", "N", "The video's frames a second (default: 30)", {},
           [=](Text text) { request->fps = parse_number(text); });
    command->get_option("--fps")->needs("--record");
}

void add_color_options(CLI::App* command, PlotRequest* plot) {
    const OptionGroup option{command, plot, "Colours"};
    const std::vector kinds{Kind::image, Kind::complex, Kind::scatter};
    ImageOptions* image = &plot->image;
    option("--cmap", "NAME", colormap_help(), {Kind::image, Kind::scatter},
           [=](Text text) { image->colormap = text; });
    option("--vmin", "X", "The value of the first colour (default: the least finite value)", kinds,
           [=](Text text) { image->vmin = parse_number(text); });
    option("--vmax", "X", "The value of the last colour (default: the greatest finite value)",
           kinds, [=](Text text) { image->vmax = parse_number(text); });
    option("--percentile", "LOW,HIGH", "Percentiles for those defaults; 2 alone is short for 2,98",
           {Kind::image, Kind::complex},
           [=](Text text) { image->percentiles = parse_percentiles(text); });
    option("--norm", "NAME", "linear (default), log, symmetric, symlog, or for a density equalize",
           kinds, [=](Text text) { image->norm = parse_norm(text); });
    option("--linear-width", "X", "How far from zero symlog is linear (default: 1)", kinds,
           [=](Text text) { image->linear_width = parse_number(text); });
}

void add_image_options(CLI::App* command, PlotRequest* plot) {
    const OptionGroup option{command, plot, "Images"};
    const std::vector kinds{Kind::image, Kind::complex, Kind::direction};
    ImageOptions* image = &plot->image;
    option("--reduce", "HOW", "mean (default), min, max or nearest of the elements under a pixel",
           kinds, [=](Text text) { image->reduction = parse_reduction(text); });
    option("--interpolation", "HOW", "nearest (default) or bilinear, for an enlarged image", kinds,
           [=](Text text) { image->interpolation = parse_interpolation(text); });
    option("--origin", "WHERE", "Where row 0 is: upper (default) or lower", kinds,
           [=](Text text) { image->origin = parse_origin(text); });
    option("--extent", "L,R,B,T", "The coordinates of the left, right, bottom and top edges", kinds,
           [=](Text text) { image->extent = parse_extent(text); });
    option("--channels", "LAYOUT", "For a colour image: rgb or bgr, first or last, as in bgr,first",
           kinds, [=](Text text) { parse_channels(text, *image); });
}

void add_chart_options(CLI::App* command, Request* request) {
    PlotRequest* plot = &request->plot;
    const OptionGroup option{command, plot, "Lines, points and histograms"};
    option("--log", "AXES", "Logarithmic axes: x, y or xy", {},
           [=](Text text) { request->scales = parse_log_axes(text); });
    option("--bins", "N", "How many bins a histogram has", {Kind::histogram},
           [=](Text text) { plot->histogram.bins = parse_count(text); });
    option("--range", "LOW,HIGH", "A histogram's first and last edge", {Kind::histogram},
           [=](Text text) { plot->histogram.range = parse_interval(text); });
    const auto set_density = [=](std::int64_t votes) {
        plot->density = votes > 0;
        plot->restrictions.push_back({"--density", {Kind::scatter, Kind::histogram}});
    };
    command
        ->add_flag_function("--density,!--no-density", set_density,
                            "Count the points in each pixel, or give a histogram an area of 1")
        ->take_last()
        ->group(option.title);
}

}  // namespace

void add_show(CLI::App& app) {
    const auto request = std::make_shared<Request>();
    CLI::App* command = app.add_subcommand("show", "Show an array from a NumPy file");
    command->callback([request] { show(*request); });
    command->add_option("FILE", request->input, "FILE.npy, FILE.npz or FILE.npz:KEY")
        ->type_name("")
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
        ->required();
    add_figure_options(command, request.get());
    add_watching_options(command, request.get());
    add_color_options(command, &request->plot);
    add_image_options(command, &request->plot);
    add_chart_options(command, request.get());
}

}  // namespace lightwell::command
