#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "plot/data/source.hpp"
#include "plot/data/tape.hpp"

namespace lightwell::plot {

/// All that has been appended to a layer, as far as it is kept.
struct History {
    Tape values;
    Tape places{};  ///< A curve's x.
    bool has_whole_places = true;
};

/// Carries appends to a layer's source, as one `History` after another, from any thread and without
/// the scene's lock. The layer is on the host until something comes from a GPU.
class Feed {
public:
    using Extend = std::function<History(const core::Queue&, const History&)>;

    Feed(SceneSync& sync, Source& source) : sync_(sync), source_(source) {}

    /// Posts what `extend` makes of the last history, on a queue that is in order with those of the
    /// one or two arrays that it reads. Throws `invalid_argument` for a second GPU.
    void append(const core::Queue& one, const core::Queue& other, const Extend& extend);

    /// Lets go of the history.
    void release();

private:
    SceneSync& sync_;
    Source& source_;
    std::mutex mutex_;
    std::shared_ptr<const History> last_ = std::make_shared<History>();
    core::LastUse written_;  ///< Follows every write on the device.
    core::Queue home_;       ///< That of the last append. Only its context may be used.
    core::QueueOnDemand own_queue_;
};

/// An array of at most two axes as rows for a tape. The view is `checked`, and `queue` is its own.
[[nodiscard]] NewRows rows_of(const ArrayView& view, const core::Queue& queue, bool is_one_row);

}  // namespace lightwell::plot
