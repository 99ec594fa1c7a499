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

GridAxis::GridAxis(char name, const ArrayView& coordinates, std::int64_t count)
    : name_(name), count_(count) {
    const ArrayView view = core::checked(coordinates);
    if (view.shape != Dims{count} && view.shape != Dims{count + 1}) {
        core::fail(ErrorKind::invalid_argument,
                   "the image has {0} {1}, so its {2} coordinates must be centres of shape ({0},) "
                   "or edges of shape ({3},), and they have {4}",
                   count, grid_lines_along(name), name, count + 1, to_string(view.shape));
    }
    const std::array inputs{Input{Operand::of(view), core::Queue::of(view)}};
    queue_ = inputs[0].queue.outside_captures();
    memory_.reserve(queue_, bytes());
    const auto list = [&] {
        can_read_in_place(queue_, inputs) ? aligned_.point_at(inputs)
                                          : aligned_.take(queue_, inputs);
        core::fill_zero(queue_, memory_.data(), sizeof(GridEnds));
        kernel::for_each(
            queue_, {count > 0 ? count + 1 : 0},
            ListGridEdges{raster_of(aligned_.operands[0]), count, memory_.as<GridEnds>()});
    };
    if (queue_.is_cuda()) {
        listed_.append(queue_, list);
        return;
    }
    list();
    ends_ = *memory_.as<GridEnds>();
    require_no_flaws();
}

GridAxis::GridAxis(const GridAxis& on_gpu, const core::Queue& queue)
    : name_(on_gpu.name_), count_(on_gpu.count_) {
    memory_.reserve({}, bytes());
    core::download(queue, memory_.data(), on_gpu.read_on(queue), bytes());
    ends_ = *memory_.as<GridEnds>();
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
            axis = std::make_shared<const GridAxis>(*axis, idle.get());
            axis->require_no_flaws();
        }
        return axis;
    };
    return {suited(x, array.columns), suited(y, array.rows)};
}

}  // namespace lightwell::plot
