#include "plot/decor/left_out.hpp"

#include <array>
#include <utility>

namespace lightwell::plot {

void LeftOut::add(const Margins& wanted, const Margins& kept) {
    for (const auto& [part, margin] : {std::pair{Part::titles, &Margins::title},
                                       {Part::x_ticks, &Margins::x_ticks},
                                       {Part::y_ticks, &Margins::y_ticks},
                                       {Part::x_captions, &Margins::x_caption},
                                       {Part::y_captions, &Margins::y_caption},
                                       {Part::color_bars, &Margins::color_bar},
                                       {Part::color_bar_captions, &Margins::color_bar_caption}}) {
        add(part, wanted.*margin > 0 && kept.*margin == 0);
    }
}

std::string LeftOut::words() const {
    constexpr std::array<const char*, count> names{"the figure's title",
                                                   "titles",
                                                   "x ticks",
                                                   "y ticks",
                                                   "some of the given x ticks",
                                                   "some of the given y ticks",
                                                   "x labels",
                                                   "y labels",
                                                   "colour bars",
                                                   "colour bar labels",
                                                   "colour wheels",
                                                   "legends",
                                                   "whole panels"};
    std::string text;
    std::size_t remaining = parts_.count();
    for (std::size_t part = 0; part < count; ++part) {
        if (parts_[part]) {
            --remaining;
            text += names.at(part);
            text += remaining > 1 ? ", " : (remaining == 1 ? " and " : "");
        }
    }
    return text;
}

}  // namespace lightwell::plot
