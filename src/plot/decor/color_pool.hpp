#pragma once

#include <vector>

#include "plot/data/zeroed.hpp"
#include "plot/layer.hpp"

namespace lightwell::plot {

/// The layers that one colour bar stands for. They have the same colours, and are given one range.
class ColorPool {
public:
    /// While it lives, the layers colour by the pool's range in place of their own.
    class Use {
    public:
        /// Between the layers' `aggregate` and their `shade`.
        Use(ColorPool& pool, const core::Queue& queue);
        ~Use();
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;

    private:
        const ColorPool& pool_;
        ColorRangeSource range_;
    };

    void clear() { members_.clear(); }
    /// Returns false if the bar could not be true of it. The layer must last until the next
    /// `clear`.
    [[nodiscard]] bool add(Layer& layer);
    /// Takes any layer, or null.
    void remove(Layer* layer);

private:
    /// The limits of the first layer that has any, and else the extremes of them all.
    [[nodiscard]] ColorRangeSource find_range(const core::Queue& queue);

    std::vector<ColorMapping*> members_;
    Zeroed<SharedRange> found_;
};

}  // namespace lightwell::plot
