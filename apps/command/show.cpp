#include "show.hpp"

#include <optional>
#include <string>

#include <fmt/core.h>

#include <lightwell/core/error.hpp>
#include <lightwell/io/array_file.hpp>
#include <lightwell/view/figure.hpp>
#include <lightwell/view/window.hpp>

#include "paths.hpp"
#include "report.hpp"

namespace lightwell::command {
namespace {

/// Returns the plot, with which the figure is ready but for the array's elements.
Plot prepare(Figure& figure, const ArrayInfo& info, const Request& request) {
    const char* remedy = "";
    try {
        Plot plot(request.plot, info);
        plot.add_stand_in_to(figure);
        figure.set_scales(request.scales.first, request.scales.second);
        if (request.output) {
            remedy = " with --size";
            (void)figure.size();  // A window shrinks to fit the screen, but a file cannot.
        }
        return plot;
    } catch (const Error& error) {
        throw Error(error.kind(),
                    fmt::format("cannot show '{}': {}{}", request.input, error.what(), remedy));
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
Array on_best_device(const Array& host, const Plot& plot, Size size) {
    if (Device::best() == Device::cpu()) {
        return host;
    }
    try {
        Array array = host.to(Device::best());
        Figure trial({.size = size});
        plot.add_to(trial, array);
        (void)trial.render();
        return array;
    } catch (const Error& error) {
        report(fmt::format("warning: drawing on the CPU, as the GPU failed: {}", error.what()));
        return host;
    }
}

}  // namespace

void show(const Request& request) {
    const auto [path, key] = locate_array(request.input);
    const ArrayFile file(path);
    const ArrayInfo info = file.info(key);

    std::optional<Array> array;  // Declared first, as the figure borrows it.
    Figure figure(request.figure);
    const std::string name = path.filename();
    figure.set_title(request.title.value_or(
        file.keys().empty() ? name
                            : fmt::format("{}:{}", name, key.value_or(file.keys().front()))));
    const Plot plot = prepare(figure, info, request);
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
    array = request.device ? array->to(*request.device)
                           : on_best_device(*array, plot, window ? window->size() : figure.size());
    figure.clear();
    plot.add_to(figure, *array);
    if (window) {
        window->wait();
    } else {
        figure.save(*request.output);
    }
}

}  // namespace lightwell::command
