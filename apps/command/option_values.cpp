#include "option_values.hpp"

#include <algorithm>
#include <array>

#include <lightwell/view/figure.hpp>

#include "options/text.hpp"

namespace lightwell::command {

using options::choose;
using options::expected;
using options::Name;
using options::parsed;

int parse_port(std::string_view text) {
    const auto port = options::whole_text_as<std::uint16_t>(text);
    if (!port) {
        expected("a port from 0 to 65535", text);
    }
    return *port;
}

Interval parse_percentiles(std::string_view text) {
    if (text.find(',') != std::string_view::npos) {
        return parsed<Interval>(text);
    }
    const auto percent = parsed<double>(text);
    return {std::min(percent, 100 - percent), std::max(percent, 100 - percent)};
}

Size parse_size(std::string_view text) {
    return Figure({.size = parsed<Size>(text)}).size();
}

std::optional<Device> parse_device(std::string_view text) {
    return choose(text,
                  std::to_array<Name<std::optional<Device>>>(
                      {{"auto", std::nullopt}, {"cuda", Device::cuda()}, {"cpu", Device::cpu()}}));
}

std::pair<AxisScale, AxisScale> parse_log_axes(std::string_view text) {
    constexpr AxisScale linear = AxisScale::linear;
    constexpr AxisScale log = AxisScale::log;
    return choose(text, std::to_array<Name<std::pair<AxisScale, AxisScale>>>(
                            {{"x", {log, linear}}, {"y", {linear, log}}, {"xy", {log, log}}}));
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
