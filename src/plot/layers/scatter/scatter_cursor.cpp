// What a scatter layer says of the place under the cursor.

#include <charconv>

#include <fmt/format.h>

#include "plot/data/probe.hpp"
#include "plot/layers/scatter/point_inputs.hpp"
#include "plot/layers/scatter/scatter_layer.hpp"
#include "plot/xy/dates.hpp"

namespace lightwell::plot {
namespace {

/// An element's text, with the name of its class.
std::string with_class(const std::string& element, const std::vector<std::string>& classes) {
    double id = -1;
    std::from_chars(element.data(), element.data() + element.size(), id);
    if (!MarkerColors::is_class(id, static_cast<int>(classes.size()))) {
        return element + " (no class)";
    }
    const std::string& name = classes[static_cast<std::size_t>(id)];
    return name.empty() ? element : fmt::format("{} ({})", element, name);
}

}  // namespace

std::string ScatterLayer::probe_count(const core::Queue& queue, Point at) const {
    const bool is_counted =
        aggregated_.holds({source().version(), {viewport()}}) && !is_approximate();
    const int cell = is_counted ? Bins(viewport()).cell_of(at) : -1;
    if (cell < 0) {
        return {};
    }
    std::uint64_t count = 0;
    if (counts_.wide != nullptr) {
        core::download(queue, &count, counts_.wide + cell, 8);
    } else {
        std::uint32_t narrow = 0;
        core::download(queue, &narrow, counts_.narrow + cell, 4);
        count = narrow;
    }
    return count == 0 ? "" : fmt::format("{} point{}", count, count == 1 ? "" : "s");
}

std::string ScatterLayer::probe(const core::Queue& queue, Point at) const {
    if (is_density()) {
        return probe_count(queue, at);
    }
    const auto hit = source().has_digest() ? std::nullopt
                                           : picker_.pick(queue, coordinates(), at,
                                                          hiding(arrays(), colors_.colormap()));
    if (!hit) {
        return {};
    }
    const auto text = [&](PointSlot slot) {
        return element_text(queue, source().raster(slot), 0, hit->sample);
    };
    const std::string color = source().raster(color_slot).empty() ? "" : text(color_slot);
    return fmt::format("[{}] = ({}, {}){}{}", hit->sample,
                       as_on_axis(text(x_slot), viewport().scales.x),
                       as_on_axis(text(y_slot), viewport().scales.y), color.empty() ? "" : ": ",
                       has_classes() ? with_class(color, options_.classes) : color);
}

}  // namespace lightwell::plot
