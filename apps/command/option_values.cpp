#include "option_values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>

#include <lightwell/view/figure.hpp>

namespace lightwell::command {
namespace {

[[noreturn]] void expected(const std::string& what, std::string_view text) {
    throw std::invalid_argument("expected " + what + ", not '" + std::string(text) + "'");
}

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
        return std::nullopt;
    }
    return number;
}

template <class Value>
Value choose(std::string_view text,
             std::initializer_list<std::pair<std::string_view, Value>> choices) {
    std::string names;
    for (const auto& [name, value] : choices) {
        if (name == text) {
            return value;
        }
        names.append(names.empty() ? "" : ", ").append(name);
    }
    expected("one of " + names, text);
}

template <std::size_t Count>
std::array<double, Count> parse_numbers(std::string_view text, const std::string& form) {
    if (std::count(text.begin(), text.end(), ',') != Count - 1) {
        expected(form, text);
    }
    std::array<double, Count> numbers{};
    for (double& number : numbers) {
        number = parse_number(text.substr(0, text.find(',')));
        text.remove_prefix(text.find(',') + 1);
    }
    return numbers;
}

}  // namespace

double parse_number(std::string_view text) {
    const bool has_plus = text.starts_with('+') && !text.starts_with("+-");
    const auto number = whole_text_as<double>(text.substr(has_plus ? 1 : 0));
    if (!number || !std::isfinite(*number)) {
        expected("a finite number", text);
    }
    return *number;
}

std::int64_t parse_count(std::string_view text) {
    const auto count = whole_text_as<std::int64_t>(text);
    if (!count) {
        expected("a whole number", text);
    }
    return *count;
}

int parse_port(std::string_view text) {
    const auto port = whole_text_as<std::uint16_t>(text);
    if (!port) {
        expected("a port from 0 to 65535", text);
    }
    return *port;
}

Interval parse_interval(std::string_view text) {
    const auto [low, high] = parse_numbers<2>(text, "LOW,HIGH");
    return {low, high};
}

ImageExtent parse_extent(std::string_view text) {
    const auto [left, right, bottom, top] = parse_numbers<4>(text, "LEFT,RIGHT,BOTTOM,TOP");
    return {left, right, bottom, top};
}

Interval parse_percentiles(std::string_view text) {
    if (text.find(',') != std::string_view::npos) {
        return parse_interval(text);
    }
    const double percent = parse_number(text);
    return {std::min(percent, 100 - percent), std::max(percent, 100 - percent)};
}

Size parse_size(std::string_view text) {
    const std::size_t cross = text.find_first_of("xX");
    const auto width = whole_text_as<int>(text.substr(0, cross));
    const auto height = whole_text_as<int>(text.substr(cross + 1));
    if (cross == std::string_view::npos || !width || !height) {
        expected("WIDTHxHEIGHT, such as 800x600", text);
    }
    return Figure({.size = Size{*width, *height}}).size();
}

std::optional<Device> parse_device(std::string_view text) {
    return choose<std::optional<Device>>(
        text, {{"auto", std::nullopt}, {"cuda", Device::cuda()}, {"cpu", Device::cpu()}});
}

Kind parse_kind(std::string_view text) {
    return choose<Kind>(text, {{"image", Kind::image},
                               {"line", Kind::line},
                               {"scatter", Kind::scatter},
                               {"histogram", Kind::histogram},
                               {"direction", Kind::direction},
                               {"complex", Kind::complex}});
}

Theme parse_theme(std::string_view text) {
    return choose<Theme>(text, {{"light", Theme::light}, {"dark", Theme::dark}});
}

Norm parse_norm(std::string_view text) {
    return choose<Norm>(text, {{"linear", Norm::linear},
                               {"log", Norm::log},
                               {"symmetric", Norm::symmetric},
                               {"symlog", Norm::symlog},
                               {"equalize", Norm::equalize}});
}

Interpolation parse_interpolation(std::string_view text) {
    return choose<Interpolation>(
        text, {{"nearest", Interpolation::nearest}, {"bilinear", Interpolation::bilinear}});
}

Origin parse_origin(std::string_view text) {
    return choose<Origin>(text, {{"upper", Origin::upper}, {"lower", Origin::lower}});
}

std::pair<AxisScale, AxisScale> parse_log_axes(std::string_view text) {
    constexpr AxisScale linear = AxisScale::linear;
    constexpr AxisScale log = AxisScale::log;
    return choose<std::pair<AxisScale, AxisScale>>(
        text, {{"x", {log, linear}}, {"y", {linear, log}}, {"xy", {log, log}}});
}

Reduction parse_reduction(std::string_view text) {
    return choose<Reduction>(text, {{"mean", Reduction::mean},
                                    {"min", Reduction::min},
                                    {"max", Reduction::max},
                                    {"nearest", Reduction::nearest}});
}

void parse_channels(std::string_view text, ImageOptions& options) {
    std::optional<ChannelOrder> order;
    std::optional<ChannelAxis> axis;
    const auto take = [&](std::string_view word) {
        if (!order && (word == "rgb" || word == "rgba" || word == "bgr" || word == "bgra")) {
            order = word.starts_with("rgb") ? ChannelOrder::rgb : ChannelOrder::bgr;
        } else if (!axis && (word == "first" || word == "last")) {
            axis = word == "first" ? ChannelAxis::first : ChannelAxis::last;
        } else {
            expected("rgb or bgr, first or last, or one of each such as bgr,first", text);
        }
    };
    const std::size_t comma = text.find(',');
    take(text.substr(0, comma));
    if (comma != std::string_view::npos) {
        take(text.substr(comma + 1));
    }
    options.channel_order = order.value_or(options.channel_order);
    options.channel_axis = axis.value_or(options.channel_axis);
}

}  // namespace lightwell::command
