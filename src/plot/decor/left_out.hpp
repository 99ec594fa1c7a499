#pragma once

#include <bitset>
#include <cstdint>
#include <string>

#include "plot/decor/panel_layout.hpp"

namespace lightwell::plot {

/// The parts that a frame had no room for.
class LeftOut {
public:
    enum class Part : std::uint8_t {
        figure_title,
        titles,
        x_ticks,
        y_ticks,
        some_x_ticks,
        some_y_ticks,
        x_captions,
        y_captions,
        color_bars,
        color_bar_captions,
        color_wheels,
        legends,
        data,
    };

    void add(Part part, bool is_lost = true) { parts_[index(part)] = has(part) || is_lost; }
    void add(const LeftOut& other) { parts_ |= other.parts_; }
    /// Those that were wanted and not kept.
    void add(const Margins& wanted, const Margins& kept);

    /// As in "titles and colour bars"; empty if there are none.
    [[nodiscard]] std::string words() const;

private:
    static constexpr std::size_t count = static_cast<std::size_t>(Part::data) + 1;

    static std::size_t index(Part part) { return static_cast<std::size_t>(part); }
    [[nodiscard]] bool has(Part part) const { return parts_[index(part)]; }

    std::bitset<count> parts_;
};

}  // namespace lightwell::plot
