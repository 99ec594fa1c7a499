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

/// An array as it is given to `append`.
struct Appended {
    Input input;

    /// Throws `invalid_argument` for a view that describes no array.
    [[nodiscard]] static Appended of(const ArrayView& view);
    /// It refers to the number, and saves asking CUDA where that is.
    [[nodiscard]] static Appended of(const double* number);

    [[nodiscard]] const Dims& shape() const { return input.operand.shape; }
    /// It has at most two axes. A single one is a row, or else a column.
    [[nodiscard]] NewRows rows(bool is_one_row) const;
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

}  // namespace lightwell::plot
