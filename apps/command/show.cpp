#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <lightwell/core/error.hpp>
#include <lightwell/io/array_file.hpp>
#include <lightwell/view/figure.hpp>
#include <lightwell/view/window.hpp>

#include "option_values.hpp"
#include "paths.hpp"
#include "report.hpp"
#include "subcommands.hpp"

namespace lightwell::command {
namespace {

struct Request {
    std::string input;
    std::optional<std::filesystem::path> output;
    std::optional<Device> device;  ///< Empty for the best that works.
    FigureOptions figure;
    ImageOptions image{.copy = false};
    bool no_vsync = false;
};

/// Adds an image of the array's type and shape that repeats one element. With it, the figure and
/// its window can fail for every reason but memory before the array is loaded.
Image add_stand_in(Figure& figure, const ArrayInfo& info, const Request& request) {
    static const std::uint64_t element = 0;
    ArrayView stand_in{&element, info.dtype, info.shape, info.shape};
    for (int axis = 0; axis < info.shape.rank(); ++axis) {
        stand_in.strides[axis] = 0;
    }
    try {
        Image image = figure.image(stand_in, request.image);
        if (request.output) {
            (void)figure.size();  // A window shrinks to fit the screen, but a file cannot.
        }
        return image;
    } catch (const Error& error) {
        throw Error(error.kind(),
                    fmt::format("cannot show '{}': {}{}", request.input, error.what(),
                                error.kind() == ErrorKind::too_large ? " with --size" : ""));
    }
}

Window open_window(const Figure& figure, const Request& request) {
    try {
        return Window(figure, {.vsync = !request.no_vsync});
    } catch (const Error& error) {
        throw Error(error.kind(),
                    fmt::format("{}; write a picture with --out FILE.png instead", error.what()));
    }
}

/// The array on the GPU, if there is one that can hold it and draw a picture of `size` from it.
Array on_best_device(const Array& host, const ImageOptions& options, Size size) {
    if (Device::best() == Device::cpu()) {
        return host;
    }
    try {
        Array array = host.to(Device::best());
        Figure trial({.size = size});
        trial.image(array, options);
        (void)trial.render();
        return array;
    } catch (const Error& error) {
        report(fmt::format("warning: drawing on the CPU, as the GPU failed: {}", error.what()));
        return host;
    }
}

void show(const Request& request) {
    const auto [path, key] = locate_array(request.input);
    const ArrayFile file(path);
    const ArrayInfo info = file.info(key);

    std::optional<Array> array;  // Declared first, as the figure borrows it.
    Figure figure(request.figure);
    figure.set_title(path.filename().native() +
                     (file.keys().empty() ? "" : ":" + key.value_or(file.keys().front())));
    Image image = add_stand_in(figure, info, request);
    std::optional<Window> window;
    if (request.output) {
        check_png_output(*request.output, path);
    } else {
        window = open_window(figure, request);
    }
    // The last check, since the CUDA driver can take a second to start.
    if (request.device == Device::cuda() && cuda_status().device_count == 0) {
        throw Error(ErrorKind::unavailable, "--device cuda needs a GPU: " + cuda_status().reason);
    }

    array = file.read(key);
    array = request.device
                ? array->to(*request.device)
                : on_best_device(*array, request.image, window ? window->size() : figure.size());
    image.update(*array);
    if (window) {
        window->wait();
    } else {
        figure.save(*request.output);
    }
}

std::string colormap_help() {
    std::string help;
    for (const std::string_view name : Colormap::names()) {
        help.append(name).append(name == Colormap().name() ? " (default), " : ", ");
    }
    return help + "or one with _r for its reverse";
}

}  // namespace

void add_show(CLI::App& app) {
    const auto request = std::make_shared<Request>();
    CLI::App* command = app.add_subcommand("show", "Show an array from a NumPy file");
    command->callback([request] { show(*request); });

    using Text = const std::string&;
    const auto option = [&](Text name, Text value_name, Text help,
                            const std::function<void(Text)>& store) {
        const auto store_or_blame = [name, store](Text text) {
            try {
                store(text);
            } catch (const std::exception& error) {
                throw CLI::ValidationError(name, error.what());
            }
        };
        command->add_option_function<std::string>(name, store_or_blame, help)
            ->type_name(value_name);
    };

    command->add_option("FILE", request->input, "FILE.npy, FILE.npz or FILE.npz:KEY")
        ->type_name("")
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
        ->required();
    option("--out", "FILE.png", "Write a picture, and open no window",
           [request](Text text) { request->output = text; });
    option("--size", "WxH", "The size of the picture or the window",
           [request](Text text) { request->figure.size = parse_size(text); });
    command->add_flag("--bare", request->figure.bare,
                      "No title, axes or colour bar; without --size, one pixel an element");
    option("--cmap", "NAME", colormap_help(),
           [request](Text text) { request->image.colormap = text; });
    option("--vmin", "X", "The value of the first colour (default: the least finite value)",
           [request](Text text) { request->image.vmin = parse_number(text); });
    option("--vmax", "X", "The value of the last colour (default: the greatest finite value)",
           [request](Text text) { request->image.vmax = parse_number(text); });
    option("--reduce", "HOW", "mean (default), min, max or nearest of the elements under a pixel",
           [request](Text text) { request->image.reduction = parse_reduction(text); });
    option("--channels", "LAYOUT", "For a colour image: rgb or bgr, first or last, as in bgr,first",
           [request](Text text) { parse_channels(text, request->image); });
    option("--device", "NAME", "auto (default), cuda or cpu",
           [request](Text text) { request->device = parse_device(text); });
    command->add_flag("--no-vsync", request->no_vsync, "Do not wait for the display's refresh");
}

}  // namespace lightwell::command
