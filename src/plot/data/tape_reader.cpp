#include "plot/data/tape_reader.hpp"

#include <algorithm>
#include <span>

#include "core/errors.hpp"
#include "kernel/for_each.hpp"
#include "plot/data/tape_kernels.hpp"

namespace lightwell::plot {

void TapeReader::copy_from_host(const core::Queue& queue, std::byte* to, const void* from,
                                std::int64_t bytes) {
    if (queue.is_cuda()) {
        sync_.uploader.copy(queue, to, from, bytes);
    } else {
        core::copy(queue, to, from, bytes);
    }
}

Raster TapeReader::read(const core::Queue& queue, const Tape& tape, std::int64_t first) {
    const std::int64_t row_bytes = tape.row_bytes();
    const auto gather = [&](const Tape::Page& page, std::int64_t within, std::int64_t row,
                            std::int64_t count) {
        const auto places = std::span(page.places).subspan(within, count);
        const auto on_host = std::ranges::count(places, RowPlace::host);
        const auto on_device = std::ranges::count(places, RowPlace::device);
        // Another thread may be allocating a part of the page that these rows do not use.
        if (on_device > 0 && !page.device.holds(queue, 1)) {
            core::fail(ErrorKind::invalid_argument,
                       "what was appended from a GPU cannot be drawn on {}",
                       to_string(queue.device));
        }
        if (on_host > 0) {
            copy_from_host(queue, rows_.at(row), page.host.data() + within * row_bytes,
                           count * row_bytes);
        }
        if (on_host == count) {
            return;
        }
        GatherRows job{nullptr,
                       places.front(),
                       on_device > 0 ? page.device.data() + within * row_bytes : nullptr,
                       row,
                       {rows_.at(row), tape.dtype(), tape.width()}};
        if (on_device < count && on_host + on_device > 0) {
            places_.reserve(queue, tape.page_rows_);
            copy_from_host(queue, places_.data(), places.data(), count);
            job.places = places_.as<RowPlace>();
        }
        kernel::for_each(queue, {count * tape.width()}, job);
    };
    tape.for_each_page(rows_.move_to(queue, row_bytes, first, tape.end()), tape.end(), gather);
    rows_.set_filled(tape.end());
    return rows_.from(first, tape.dtype());
}

}  // namespace lightwell::plot
