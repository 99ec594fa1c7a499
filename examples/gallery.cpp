// Makes the pictures of docs/guide/gallery.md, in the folder that is its argument.

#include <cmath>
#include <complex>
#include <filesystem>
#include <iostream>
#include <random>
#include <vector>

#include <lightwell/lightwell.hpp>

namespace {

namespace lw = lightwell;

std::mt19937_64 generator(7);

double noise() {
    static std::normal_distribution<double> normal;
    return normal(generator);
}

/// An array on the best device, of `value(index)` in C order.
template <class T = float, class Function>
lw::Array tabulate(const lw::Dims& shape, Function value) {
    const lw::Array array(lw::dtype_of<T>(), shape);
    for (std::int64_t index = 0; index < array.size_in_bytes() / std::int64_t{sizeof(T)}; ++index) {
        static_cast<T*>(array.data())[index] = static_cast<T>(value(index));
    }
    return array.to(lw::Device::best());
}

constexpr lw::ImageExtent square{-2, 2, -2, 2};

/// `value(x + iy, channel)` over that square, with row 0 at the bottom.
template <class Function>
lw::Array over_square(int side, int channels, Function value) {
    return tabulate({side, side, channels}, [&](std::int64_t index) {
        const auto place = [&](std::int64_t step) { return (double(step) + 0.5) / side * 4 - 2; };
        const std::int64_t cell = index / channels;
        return value(std::complex(place(cell % side), place(cell / side)), int(index % channels));
    });
}

lw::Figure density() {
    std::array<double, 2> point{0.1, 0.1};
    const lw::Array orbit = tabulate({5'000'000, 2}, [&](std::int64_t index) {
        if (index % 2 == 0) {
            const auto [x, y] = point;
            point = {std::sin(-1.4 * y) + std::cos(-1.4 * x),
                     std::sin(1.6 * x) + 0.7 * std::cos(1.6 * y)};
        }
        return point[index % 2];
    });
    lw::Figure figure({.size = lw::Size{800, 600},
                       .title = "Five million steps of a Clifford attractor",
                       .theme = lw::Theme::dark});
    figure.scatter(
        orbit,
        {.mode = lw::ScatterMode::density, .colormap = "inferno", .norm = lw::Norm::equalize});
    figure.set_color_bar_label("points in a pixel");
    return figure;
}

lw::Figure markers() {
    lw::Figure figure({.size = lw::Size{1000, 440}, .columns = 2});
    lw::Axes clouds = figure.panel(0, 0);
    for (const int group : {0, 1, 2}) {
        const auto coordinate = [&](std::int64_t index) {
            return noise() + (index % 2 == 0 ? 2.5 * group : 2.0 * (group % 2));
        };
        clouds.scatter(tabulate({1500, 2}, coordinate),
                       {.size = 5, .opacity = 0.35, .label = "group " + std::to_string(group + 1)});
    }
    clouds.set_title("Translucent markers");
    clouds.set_labels("first component", "second component");

    constexpr int seeds = 400;
    const lw::Array places = tabulate({seeds, 2}, [](std::int64_t index) {
        const std::int64_t seed = index / 2;
        const auto place = std::polar(std::sqrt(double(seed) + 0.5), 2.39996 * double(seed));
        return index % 2 == 0 ? place.real() : place.imag();
    });
    const lw::Array sizes = tabulate({seeds}, [](auto seed) { return 4 + double(seed) / 45; });
    const lw::Array ages = tabulate({seeds}, [](auto seed) { return seeds - seed; });
    lw::Axes flower = figure.panel(0, 1);
    flower.scatter(lw::Points{.x = places, .sizes = sizes, .values = ages}, {.colormap = "plasma"});
    flower.set_aspect(lw::Aspect::equal);
    flower.set_title("A size and a value for each");
    flower.set_color_bar_label("age");
    return figure;
}

lw::Figure lines() {
    lw::Figure figure({.size = lw::Size{1000, 680}, .rows = 2, .columns = 2});
    lw::Axes signal = figure.panel(0, 0);
    signal.line(tabulate({5'000'000}, [](std::int64_t index) {
        const double sample = std::sin(double(index) * 4e-6) + 0.08 * noise();
        const bool in_gap = index > 1'500'000 && index < 1'700'000;
        return in_gap ? std::nan("") : sample + (index == 3'141'592 ? 3 : 0);
    }));
    signal.set_title("Five million samples, one spike and a gap");
    signal.set_labels("sample", "signal (V)");

    lw::Axes clock = figure.panel(0, 1);
    clock.line(tabulate<double>({40}, [](auto step) { return 1.7e9 + double(step) * 1e-3; }),
               tabulate({40}, [](auto step) { return 1e-6 * std::cos(double(step) * 0.4); }));
    clock.set_title("Timestamps a millisecond apart");
    clock.set_labels("time (s)", "strain");

    const auto frequency = [](std::int64_t step) { return std::pow(10, double(step) / 200 - 1.5); };
    const auto response = [&](std::int64_t index) {
        const double omega = frequency(index / 3);
        return 1 / std::hypot(1 - omega * omega, omega / std::pow(5, index % 3));
    };
    lw::Axes resonance = figure.panel(1, 0);
    resonance.line(tabulate({601}, frequency), tabulate({601, 3}, response),
                   {.labels = {"Q = 1", "Q = 5", "Q = 25"}});
    resonance.set_scales(lw::AxisScale::log, lw::AxisScale::log);
    resonance.set_title("Three series from one array");
    resonance.set_labels("ω / ω₀", "gain");

    lw::Axes counts = figure.panel(1, 1);
    counts.histogram(tabulate({1'000'000}, [](auto) { return noise(); }),
                     {.bins = 80, .density = true, .opacity = 0.6, .label = "samples"});
    const auto place = [](std::int64_t step) { return double(step) / 25 - 4; };
    const auto bell = [&](auto step) { return std::exp(-place(step) * place(step) / 2) * 0.39894; };
    counts.line(tabulate({201}, place), tabulate({201}, bell), {.width = 2, .labels = {"exact"}});
    counts.set_title("A histogram under a line");
    counts.set_labels("x", "density");
    return figure;
}

lw::Figure fields() {
    using Complex = std::complex<double>;
    lw::Figure figure({.size = lw::Size{1000, 860}, .rows = 2, .columns = 2});
    const lw::ImageOptions placed{.extent = square, .origin = lw::Origin::lower};
    const auto show = [&](int panel, const char* title, const lw::Array& field, auto adjust) {
        lw::ImageOptions options = placed;
        adjust(options);
        lw::Axes axes = figure.panel(panel / 2, panel % 2);
        axes.image(field, options);
        axes.set_title(title);
        return axes;
    };

    const auto diffraction = [](Complex z, int) {
        return std::pow(
            std::sin(9 * z.real()) * std::sin(5 * z.imag()) / (45 * z.real() * z.imag()), 2);
    };
    show(0, "A log scale, from the 5th percentile", over_square(600, 1, diffraction),
         [](auto& options) {
             options.colormap = "magma";
             options.norm = lw::Norm::log;
             options.percentiles = lw::Interval{5, 100};
         })
        .set_color_bar_label("intensity");

    const auto potential = [](Complex z, int) { return z.real() * std::exp(-std::norm(z)); };
    const auto force = [](Complex z, int axis) {
        return (axis == 0 ? 2 * z.real() * z.real() - 1 : 2 * z.real() * z.imag()) *
               std::exp(-std::norm(z));
    };
    show(1, "Arrows over a symmetric scale", over_square(24, 1, potential),
         [](auto& options) {
             options.colormap = "coolwarm";
             options.norm = lw::Norm::symmetric;
             options.interpolation = lw::Interpolation::bilinear;
         })
        .arrows(over_square(240, 2, force),
                {.extent = square, .origin = lw::Origin::lower, .spacing = 20});

    const auto skyrmion = [](Complex z, int axis) {
        const Complex w = z * z * z / 1.5;
        return std::array{2 * w.real(), 2 * w.imag(), std::norm(w) - 1}[axis] / (std::norm(w) + 1);
    };
    show(2, "Unit vectors", over_square(600, 3, skyrmion),
         [](auto& options) { options.kind = lw::ImageKind::direction; });

    const auto wave = [](Complex z, int part) {
        const Complex value =
            (z * z - 1.0) * std::conj(z - Complex(0, 0.8)) * std::exp(-std::norm(z) / 1.5);
        return part == 0 ? value.real() : value.imag();
    };
    show(3, "Complex values", over_square(600, 2, wave), [](auto& options) {
        options.kind = lw::ImageKind::complex;
    }).text("three vortices");
    return figure;
}

lw::Figure flow() {
    using Complex = std::complex<double>;
    const auto over_vortices = [](Complex z, auto each) {
        return each(z - Complex(-0.9, 0.7)) - 0.8 * each(z - Complex(0.7, 0.8)) -
               each(z - Complex(-0.5, -0.9)) + 0.6 * each(z - Complex(1, -0.7));
    };
    const auto hill = [](Complex z) { return std::exp(-1.5 * std::norm(z)); };
    const lw::Array height =
        over_square(400, 1, [&](Complex z, int) { return over_vortices(z, hill) + z.imag() / 4; });
    const lw::Array velocity = over_square(400, 2, [&](Complex z, int axis) {
        const Complex slope =
            over_vortices(z, [&](Complex w) { return -3 * hill(w) * w; }) + Complex(0, 0.25);
        return axis == 0 ? slope.imag() : -slope.real();
    });
    lw::ArrayView plane = height;
    plane.shape = {400, 400};  // Without the axis of its one channel.
    plane.strides = {};

    lw::Figure figure({.size = lw::Size{1000, 440}, .columns = 2});
    lw::Axes bands = figure.panel(0, 0);
    bands.contour(plane, {.levels = 14,
                          .filled = true,
                          .extent = square,
                          .origin = lw::Origin::lower,
                          .colormap = "coolwarm"});
    bands.contour(plane, {.levels = 14,
                          .extent = square,
                          .origin = lw::Origin::lower,
                          .color = lw::Color{40, 40, 40}});
    bands.set_title("Contours over their bands");
    bands.set_color_bar_label("stream function");

    lw::Axes lines = figure.panel(0, 1);
    lines.streamlines(
        velocity,
        {.extent = square, .origin = lw::Origin::lower, .spacing = 14, .colormap = "viridis"});
    lines.set_title("The streamlines of that flow");
    lines.set_color_bar_label("speed");
    return figure;
}

}  // namespace

int main(int argc, char** argv) try {
    const std::filesystem::path folder = argc > 1 ? argv[1] : ".";
    density().save(folder / "density.png");
    markers().save(folder / "markers.png");
    lines().save(folder / "lines.png");
    fields().save(folder / "fields.png");
    flow().save(folder / "flow.png");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
