#include "plot/data/feed.hpp"

#include "core/errors.hpp"

namespace lightwell::plot {
namespace {

void require_one_gpu(const core::Queue& one, const core::Queue& other) {
    if (one.is_cuda() && other.is_cuda() && !one.shares_memory_with(other)) {
        core::fail(ErrorKind::invalid_argument,
                   "what is appended to a layer must be on the host or on one GPU, in one CUDA "
                   "context, and this is on {} and {}",
                   to_string(one.device), to_string(other.device));
    }
}

}  // namespace

void Feed::append(const core::Queue& one, const core::Queue& other, const Extend& extend) {
    sync_.viewers.require_own_process();
    require_one_gpu(one, other);
    const core::Queue& users = one.is_cuda() ? one : other;
    const bool has_two_streams = other.is_cuda() && other != users;
    core::Queue queue = users.outside_captures();
    if (has_two_streams) {
        (void)other.outside_captures();
        core::order_queues(other, users);
    }

    const std::scoped_lock lock(mutex_);
    source_.require_not_removed();
    require_one_gpu(home_, users);
    if (!users.is_cuda()) {
        // A frame that shows this history reads the earlier writes too, so it must follow them.
        queue = own_queue_.in(home_);
    }
    std::shared_ptr<const History> next;
    const auto write = [&] { next = std::make_shared<History>(extend(queue, *last_)); };
    if (users.is_cuda()) {
        written_.append(queue, write);
    } else {
        write();
        if (queue.is_cuda()) {
            written_.order_before(queue);
        }
    }
    if (has_two_streams) {
        core::order_queues(users, other);
    }
    source_.post(queue, [&](Parcel& parcel) {
        parcel.state = last_ = next;
        home_ = queue;
    });
}

void Feed::release() {
    const std::scoped_lock lock(mutex_);
    last_ = std::make_shared<History>();
}

NewRows rows_of(const ArrayView& view, const core::Queue& queue, bool is_one_row) {
    const Raster raster = raster_of(Operand::of(view));
    return {queue.is_cuda() ? RowPlace::device : RowPlace::host,
            view.shape.rank() == 0                  ? Raster{raster.data, raster.dtype, 1, 1, 1}
            : view.shape.rank() == 1 && !is_one_row ? raster.transposed()
                                                    : raster};
}

}  // namespace lightwell::plot
