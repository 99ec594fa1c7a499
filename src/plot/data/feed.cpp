#include "plot/data/feed.hpp"

#include "core/array_layout.hpp"

namespace lightwell::plot {

Appended Appended::of(const ArrayView& view) {
    const ArrayView checked = core::checked(view);
    return {{Operand::of(checked), core::Queue::of(checked)}};
}

Appended Appended::of(const double* number) {
    return {{{reinterpret_cast<const std::byte*>(number), DType::float64}, {}}};
}

NewRows Appended::rows(bool is_one_row) const {
    const RowPlace place = input.queue.is_cuda() ? RowPlace::device : RowPlace::host;
    const Raster raster = raster_of(input.operand);
    if (shape().rank() == 0) {
        return {place, {.data = raster.data, .dtype = raster.dtype, .rows = 1, .columns = 1}};
    }
    return {place, shape().rank() == 1 && !is_one_row ? raster.transposed() : raster};
}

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

}  // namespace lightwell::plot
