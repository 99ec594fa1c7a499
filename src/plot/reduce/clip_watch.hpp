#pragma once

#include <cstdint>
#include <optional>
#include <tuple>

#include "core/event.hpp"
#include "plot/data/cached.hpp"
#include "plot/data/raster.hpp"
#include "plot/data/scene_sync.hpp"
#include "plot/data/value_range.hpp"
#include "plot/data/zeroed.hpp"

namespace lightwell::plot {

/// Warns once if a layer's colours lie far beyond black and white, as floats up to 255 do. It looks
/// at a sample of them, and never waits for the stream that they come on.
class ClipWatch {
public:
    struct Rule {
        DType dtype;  ///< Of the user's array.
        double white;
        /// An end that the user set is meant, whatever it cuts off.
        bool watches_black = true;
        bool watches_white = true;
        double unit = 1;  ///< What a value of 1 is in the raster.
        const char* advice = "";
    };

    /// Within the scene's timeline. It does nothing for a version and ends that it has seen.
    void look(const core::Queue& queue, const Raster& colors, std::uint64_t version,
              const Rule& rule);
    /// Warns if a look has ended, and found such colours.
    void tell();

private:
    Zeroed<SharedRange> range_;
    core::Event looked_;
    core::Queue queue_;  ///< Only for its context: the stream may be gone.
    core::QueueOnDemand fetcher_;
    std::optional<Rule> waiting_;
    Cached<std::tuple<std::uint64_t, bool, bool>> seen_;
    std::int64_t looks_ = 0;
    Clock::time_point next_look_;
    bool has_told_ = false;
};

}  // namespace lightwell::plot
