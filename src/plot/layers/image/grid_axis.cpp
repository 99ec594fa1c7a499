#include "plot/layers/image/grid_axis.hpp"

#include <array>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/source.hpp"

namespace lightwell::plot {
namespace {

const char* grid_lines_along(char name) {
    return name == 'x' ? "columns" : "rows";
}

}  // namespace

std::shared_ptr<GridAxis> GridAxisPool::unused(const core::Queue& queue) {
    constexpr std::size_t most = 32;
    const std::scoped_lock lock(mutex_);
    for (const auto& axis : axes_) {
        if (axis.use_count() == 1 && axis->is_free_for(queue)) {
            return axis;
        }
    }
    if (axes_.size() == most) {
        axes_.erase(axes_.begin());
    }
    return axes_.emplace_back(std::make_shared<GridAxis>());
}

std::shared_ptr<const GridAxis> GridAxisPool::make(char name, const ArrayView& coordinates,
                                                   std::int64_t count) {
    const ArrayView view = core::checked(coordinates);
    if (view.shape != Dims{count} && view.shape != Dims{count + 1}) {
        core::fail(ErrorKind::invalid_argument,
                   "the image has {0} {1}, so its {2} coordinates must be centres of shape ({0},) "
                   "or edges of shape ({3},), and they have {4}",
                   count, grid_lines_along(name), name, count + 1, to_string(view.shape));
    }
    const Input input{Operand::of(view), core::Queue::of(view).outside_captures()};
    const std::shared_ptr<GridAxis> axis = unused(input.queue);
    axis->name_ = name;
    axis->count_ = count;
    axis->list(input);
    return axis;
}

bool GridAxis::is_free_for(const core::Queue& queue) const {
    const std::scoped_lock lock(reading_mutex_);
    return queue_.shares_memory_with(queue) && (queue_ == queue || listed_.is_over()) &&
           (reader_ == queue || read_.is_over());
}

void GridAxis::list(const Input& input) {
    const std::array inputs{input};
    queue_ = input.queue;
    ends_.reset();
    memory_.reserve(queue_, bytes());
    const auto work = [&] {
        can_read_in_place(queue_, inputs) ? aligned_.point_at(inputs)
                                          : aligned_.take(queue_, inputs);
        core::fill_zero(queue_, memory_.data(), sizeof(GridEnds));
        kernel::for_each(
            queue_, {count_ > 0 ? count_ + 1 : 0},
            ListGridEdges{raster_of(aligned_.operands[0]), count_, memory_.as<GridEnds>()});
    };
    if (queue_.is_cuda()) {
        read_.order_before(queue_);
        listed_.append(queue_, work);
        return;
    }
    work();
    ends_ = *memory_.as<GridEnds>();
    require_no_flaws();
}

std::shared_ptr<const GridAxis> GridAxis::download(const core::Queue& queue) const {
    auto copy = std::make_shared<GridAxis>();
    copy->name_ = name_;
    copy->count_ = count_;
    copy->memory_.reserve({}, bytes());
    core::download(queue, copy->memory_.data(), read_on(queue), bytes());
    copy->ends_ = *copy->memory_.as<GridEnds>();
    return copy;
}

std::string GridAxis::complaint() const {
    return fmt::format(
        "an image's {} coordinates must be finite, and rise or fall from the first to the last",
        name_);
}

void GridAxis::require_count(std::int64_t count) const {
    if (count != count_) {
        core::fail(ErrorKind::invalid_argument,
                   "the image's {} coordinates are for {} {}, and this array has {}; give new "
                   "coordinates with it",
                   name_, count_, grid_lines_along(name_), count);
    }
}

void GridAxis::require_no_flaws() const {
    if (memory_.as<GridEnds>()->flaws > 0) {
        core::fail(ErrorKind::invalid_argument, "{}", complaint());
    }
}

const GridEnds* GridAxis::read_on(const core::Queue& queue) const {
    if (queue_.is_cuda()) {
        listed_.order_before(queue);
    }
    return memory_.as<GridEnds>();
}

void GridAxis::note_reading(const core::Queue& queue) const {
    if (queue_.is_cuda()) {
        const std::scoped_lock lock(reading_mutex_);
        read_.append(queue, [] {});
        reader_ = queue;
    }
}

void GridAxis::fetch_ends(const core::Queue& queue) const {
    if (ends_) {
        return;
    }
    // A copy to pageable memory has ended when it returns.
    GridEnds fetched{};
    core::copy(queue, &fetched, read_on(queue), sizeof fetched);
    ends_ = fetched;
    if (fetched.flaws > 0) {
        core::warn(complaint() + "; these do not, so it is not drawn");
    }
}

void GridAxis::fetch_ends_if_ready(core::QueueOnDemand& idle) const {
    try {
        if (!ends_ && listed_.is_done()) {
            fetch_ends(idle.in(queue_));
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        // The next frame meets the same failure, and tells of it.
    }
}

GridAxes GridAxes::suited_to(const Raster& array, const core::Queue& queue) const {
    const auto suited = [&](std::shared_ptr<const GridAxis> axis, std::int64_t count) {
        if (axis == nullptr) {
            return axis;
        }
        axis->require_count(count);
        require_one_gpu(queue, axis->queue());
        if (axis->queue().is_cuda() && !queue.is_cuda()) {
            const core::OwnedQueue idle(axis->queue());
            axis = axis->download(idle.get());
            axis->require_no_flaws();
        }
        return axis;
    };
    return {suited(x, array.columns), suited(y, array.rows)};
}

}  // namespace lightwell::plot
