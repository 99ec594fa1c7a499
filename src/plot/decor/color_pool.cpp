#include "plot/decor/color_pool.hpp"

#include <algorithm>

#include "kernel/for_each.hpp"
#include "plot/decor/color_bar_kernels.hpp"

namespace lightwell::plot {
namespace {

bool have_same_colors(const ColorMapping& one, const ColorMapping& other) {
    const Spacing& spacing = one.spacing();
    const Colormap::Extremes& ends = one.colormap().extremes();
    const Colormap::Extremes& other_ends = other.colormap().extremes();
    return spacing.norm == other.norm() &&
           (spacing.norm != Norm::symlog || spacing.linear_width == other.spacing().linear_width) &&
           ends.under == other_ends.under && ends.over == other_ends.over &&
           std::ranges::equal(one.colormap().colors(), other.colormap().colors());
}

}  // namespace

bool ColorPool::add(Layer& layer) {
    ColorMapping* colors = layer.color_mapping();
    const bool suits = layer.can_share_range() &&
                       (members_.empty() || have_same_colors(*members_.front(), *colors));
    if (suits) {
        members_.push_back(colors);
    }
    return suits;
}

void ColorPool::remove(Layer* layer) {
    std::erase(members_, layer != nullptr ? layer->color_mapping() : nullptr);
}

ColorRangeSource ColorPool::find_range(const core::Queue& queue) {
    for (const ColorMapping* colors : members_) {
        if (colors->dragged()) {
            return {colors->shown_vmin(), colors->shown_vmax()};
        }
    }
    const auto given = std::ranges::find_if(
        members_, [](const ColorMapping* colors) { return colors->vmin() || colors->vmax(); });
    ColorRangeSource range;
    if (given != members_.end()) {
        range = {(*given)->vmin(), (*given)->vmax()};
    }
    if (members_.empty() || (range.vmin && range.vmax)) {
        return range;
    }
    PoolRanges job{.ranges = {}, .pool = found_.next(queue)};
    int count = 0;
    for (const ColorMapping* colors : members_) {
        if (colors->follows_data() && colors->found_range() != nullptr) {
            job.ranges.at(count++) = colors->found_range();
        }
        if (count == PoolRanges::most || colors == members_.back()) {
            kernel::for_each(queue, {count}, job);
            count = 0;
        }
    }
    range.found = job.pool;
    return range;
}

ColorPool::Use::Use(ColorPool& pool, const core::Queue& queue)
    : pool_(pool), range_(pool.find_range(queue)) {
    for (ColorMapping* colors : pool_.members_) {
        colors->borrow_range(&range_);
    }
}

ColorPool::Use::~Use() {
    for (ColorMapping* colors : pool_.members_) {
        colors->borrow_range(nullptr);
    }
}

}  // namespace lightwell::plot
