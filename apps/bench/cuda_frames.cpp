// From an array to a frame on the GPU. Each time runs from the call until the frame is finished.

#include <functional>

#include <fmt/core.h>

#include <lightwell/lightwell.hpp>

#include "groups.hpp"
#include "kernels.hpp"
#include "python.hpp"
#include "timing.hpp"

namespace bench {
namespace {

namespace lw = lightwell;

constexpr int runs = 60;
const lw::FigureOptions bare_frame{.size = lw::Size{1024, 1024}, .bare = true};

/// Arrays of one shape, taken in turn so that none is still in the GPU's cache.
class Fields {
public:
    Fields(lw::DType dtype, const lw::Dims& shape) {
        constexpr std::int64_t far_more_than_the_cache = 256 << 20;
        for (std::int64_t bytes = 0; bytes < far_more_than_the_cache;
             bytes += arrays_.back().size_in_bytes()) {
            arrays_.push_back(random_array(dtype, shape));
        }
    }

    const lw::Array& next() { return arrays_[turn_++ % arrays_.size()]; }

private:
    std::vector<lw::Array> arrays_;
    std::size_t turn_ = 0;
};

using Layout = std::function<lw::ArrayView(lw::ArrayView)>;

lw::ArrayView as_it_is(lw::ArrayView view) {
    return view;
}

lw::ArrayView transposed(lw::ArrayView view) {
    std::swap(view.strides[0], view.strides[1]);
    return view;
}

lw::ArrayView flipped(lw::ArrayView view) {
    for (int axis = 0; axis < 2; ++axis) {
        view.data =
            static_cast<const char*>(view.data) + (view.shape[axis] - 1) * view.strides[axis];
        view.strides[axis] = -view.strides[axis];
    }
    return view;
}

double frame_time(Fields& fields, const Layout& layout = as_it_is, bool copy = false,
                  const lw::FigureOptions& options = bare_frame) {
    lw::Figure figure(options);
    lw::Image image = figure.image(layout(fields.next()), {.copy = copy});
    return median_time(runs, [&] {
        image.update(layout(fields.next()));
        check(cudaStreamSynchronize(figure.render().stream().cuda_handle()));
    });
}

Baseline one_read(Fields& fields) {
    const Sum sum(fields.next());
    return {"one read of the array (CUB's sum)", median_time(runs, [&] {
                sum(fields.next());
                check(cudaStreamSynchronize(nullptr));
            })};
}

void square_field(int side, std::optional<double> torch, Target target, Report& report) {
    Fields fields(lw::DType::float32, {side, side});
    const Baseline read = one_read(fields);
    const Baseline contiguous{"the contiguous array", frame_time(fields)};
    const auto add = [&](const char* how, double time, Target its_target = {}) {
        report.rows.push_back(
            {fmt::format("{}² float32, {}", side, how), time, {contiguous}, its_target});
    };
    report.rows.push_back(
        {fmt::format("{}² float32, automatic range, mean, to a 1024² frame", side),
         *contiguous.time,
         {read, {"torch operations", torch}},
         target});
    add("transposed", frame_time(fields, transposed), {.most_ratio = 2});
    add("flipped both ways", frame_time(fields, flipped), {.most_ratio = 2});
    add("with a snapshot", frame_time(fields, as_it_is, true));
    add("to 1920x1080 with axes and a colour bar",
        frame_time(fields, as_it_is, false, {.size = lw::Size{1920, 1080}, .title = "A field"}));
}

void statistics(Report& report) {
    Fields fields(lw::DType::float32, {16384, 16384});
    const Baseline read = one_read(fields);
    const lw::Array& field = fields.next();
    const auto add = [&](const char* work, const auto& add_layer) {
        lw::Figure figure(bare_frame);
        add_layer(figure);
        const double time = median_time(
            runs, [&] { check(cudaStreamSynchronize(figure.render().stream().cuda_handle())); });
        report.rows.push_back({fmt::format("16384² float32, {}", work), time, {read}});
    };
    const auto histogram = [&](int bins, std::optional<lw::Interval> range) {
        return [&field, bins, range](lw::Figure& figure) {
            figure.histogram(field, {.bins = bins, .range = range, .copy = false});
            figure.limits(lw::Interval{0, 1}, lw::Interval{0, 2e6});
        };
    };
    add("histogram of 256 bins", histogram(256, lw::Interval{0, 1}));
    add("histogram, all in one bin", histogram(256, lw::Interval{-1, 1023}));
    add("histogram, automatic range", histogram(256, {}));
    add("histogram of 100,000 bins", histogram(100000, lw::Interval{0, 1}));
    add("histogram, all in one of 100,000 bins", histogram(100000, lw::Interval{-1, 399999}));
    add("image between percentiles 2 and 98", [&](lw::Figure& figure) {
        figure.image(field, {.percentiles = lw::Interval{2, 98}, .copy = false});
    });
    add("image on a log scale",
        [&](lw::Figure& figure) { figure.image(field, {.norm = lw::Norm::log, .copy = false}); });
    const lw::ArrayView pairs{field.data(), field.dtype(), {16384, 8192, 2}, {}, field.stream()};
    add("as complex pairs", [&](lw::Figure& figure) {
        figure.image(pairs, {.kind = lw::ImageKind::complex, .copy = false});
    });
    add("as pairs for arrows", [&](lw::Figure& figure) { figure.arrows(pairs, {.copy = false}); });
    add("as random phases",
        [&](lw::Figure& figure) { figure.image(field, {.colormap = "twilight", .copy = false}); });
    constexpr std::size_t gap = 19 * sizeof(float);
    check(cudaMemset2D(field.data(), gap, 0xFF, sizeof(float), field.size_in_bytes() / gap));
    add("with one NaN in 19", [&](lw::Figure& figure) { figure.image(field, {.copy = false}); });
}

}  // namespace

void cuda_frames(const Settings& settings, Report& report) {
    (void)lw::device_name(lw::Device::cuda());
    const auto torch = python_times(settings.python, "torch", {16384, 4096}, report);
    square_field(16384, torch[0], {.most_ratio = 1.5}, report);
    square_field(4096, torch[1], {.most_time = 100}, report);
    statistics(report);

    for (const auto& [dtype, shape] : {std::pair{lw::DType::float64, lw::Dims{16384, 16384}},
                                       {lw::DType::uint8, {16384, 16384}},
                                       {lw::DType::uint8, {2160, 3840, 3}}}) {
        Fields fields(dtype, shape);
        report.rows.push_back(
            {fmt::format("{} {} to a 1024² frame", to_string(shape), to_string(dtype)),
             frame_time(fields)});
    }
}

}  // namespace bench
