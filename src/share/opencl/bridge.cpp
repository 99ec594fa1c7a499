// Copies OpenCL arrays to where Lightwell's kernels can read them.

#include <lightwell/share/opencl.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "core/array_layout.hpp"
#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/trace.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/opencl/bridge_buffer.hpp"
#include "share/route/route_choice.hpp"
#include "share/route/settings.hpp"

namespace lightwell {
namespace share {
namespace {

/// Enough for the arrays of a few panels.
constexpr std::int64_t most_idle = 8;

/// Throws `invalid_argument` unless the buffer is the queue's, and holds the range.
void check_range(const lightwell::opencl::ArrayView& array, const core::Queue& queue,
                 const core::ByteRange& range) {
    const auto info = cl::driver().clGetMemObjectInfo;
    if (cl::ask<cl_mem_object_type>(info, array.buffer, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
        core::fail(ErrorKind::invalid_argument, "the array's cl_mem is not a buffer");
    }
    if (cl::ask<cl_context>(info, array.buffer, CL_MEM_CONTEXT) != queue.opencl.context) {
        core::fail(ErrorKind::invalid_argument,
                   "the array's buffer and its queue are of different OpenCL contexts");
    }
    const auto size =
        static_cast<std::int64_t>(cl::ask<std::size_t>(info, array.buffer, CL_MEM_SIZE));
    if (array.offset < -range.begin || array.offset > size - range.end) {
        core::fail(ErrorKind::invalid_argument,
                   "{} of shape {} at byte {} reaches outside its OpenCL buffer of {} bytes",
                   to_string(array.dtype), to_string(array.shape), array.offset, size);
    }
}

}  // namespace

class opencl::BridgeState {
public:
    explicit BridgeState(const ShareOptions& options) : options_(options) {}

    lightwell::opencl::Fetched fetch(const lightwell::opencl::ArrayView& array) {
        if (array.stream.kind() != DeviceKind::opencl) {
            core::fail(ErrorKind::invalid_argument,
                       "an OpenCL array needs the cl_command_queue that produces it as its stream");
        }
        const core::Queue queue = core::Queue::of_any(array.stream);
        ArrayView view = core::checked({array.buffer, array.dtype, array.shape, array.strides});
        const core::ByteRange range = core::byte_range(view);
        const std::int64_t bytes = range.end - range.begin;
        if (bytes > 0) {
            check_range(array, queue, range);
        }

        const std::scoped_lock lock(mutex_);
        const std::shared_ptr<Slot> slot = take(queue, std::max<std::int64_t>(bytes, 1));
        if (bytes > 0) {
            try {
                slot->buffer->fill(queue, array.buffer, array.offset + range.begin, bytes);
            } catch (...) {
                slots_.pop_back();  // Its semaphores may be out of step.
                throw;
            }
        }
        view.data = slot->buffer->data() - range.begin;
        view.stream = slot->buffer->stream();
        report_ = slot->report;
        slot->is_held = true;
        return {view, {view.data, [slot](const void* /*data*/) { slot->is_held = false; }}};
    }

    [[nodiscard]] RouteReport report() const {
        const std::scoped_lock lock(mutex_);
        return report_;
    }

private:
    struct Slot {
        std::unique_ptr<cl::BridgeBuffer> buffer;
        std::int64_t size = 0;
        core::OpenClQueue source;
        RouteReport report;
        std::atomic<bool> is_held = false;
    };

    /// A free slot that suits, made the last of `slots_`.
    std::shared_ptr<Slot> take(const core::Queue& queue, std::int64_t bytes) {
        const auto is_idle = [](const std::shared_ptr<Slot>& slot) { return !slot->is_held; };
        const auto found = std::ranges::find_if(slots_, [&](const std::shared_ptr<Slot>& slot) {
            return is_idle(slot) && slot->size >= bytes && slot->size / 2 <= bytes &&
                   slot->source.context == queue.opencl.context &&
                   slot->source.device == queue.opencl.device;
        });
        if (found != slots_.end()) {
            std::rotate(found, found + 1, slots_.end());
            return slots_.back();
        }
        // An array that grows would otherwise leave a trail of smaller copies behind.
        std::erase_if(slots_, [&](const std::shared_ptr<Slot>& slot) {
            return is_idle(slot) && slot->size < bytes && slot->size >= bytes / 2;
        });
        while (std::ranges::count_if(slots_, is_idle) >= most_idle) {
            slots_.erase(std::ranges::find_if(slots_, is_idle));
        }
        auto slot = std::make_shared<Slot>();
        slot->size =
            slots_.empty() && report_.route == Route::undecided ? bytes : bytes + bytes / 8;
        slot->source = queue.opencl;
        slot->buffer = choose(queue, slot->size, slot->report);
        slots_.push_back(slot);
        return slot;
    }

    std::unique_ptr<cl::BridgeBuffer> choose(const core::Queue& queue, std::int64_t bytes,
                                             RouteReport& report) {
        const bool is_cpu = cl::is_cpu(queue);
        const std::optional<Route> forced =
            options_.route ? options_.route : route_from_environment();
        std::string why =
            options_.route ? "the options ask for it" : "LIGHTWELL_ROUTE asks for it; unset that";
        if (forced != Route::staged && (!is_cpu || options_.route)) {
            try {
                auto buffer = cl::bridge_buffer_in_cuda(queue, bytes, report.reason);
                report.route = Route::imported;
                return buffer;
            } catch (const Refused& refused) {
                report.refused.push_back({Route::imported, refused.what(), refused.remedy()});
                why = fmt::format("{}; {}", refused.what(), refused.remedy());
            }
        }
        const std::string device =
            fmt::format("{} ({})", to_string(queue.device), device_name(queue.device));
        if (options_.route == Route::imported) {
            core::fail(ErrorKind::unavailable, "the route imported is not available from {}: {}",
                       device, why);
        }
        if (!is_cpu && (options_.strict || strict_from_environment())) {
            core::fail(ErrorKind::unavailable,
                       "strict mode forbids staging the arrays of {} through the host: {}", device,
                       why);
        }
        if (!is_cpu && !options_.route && !std::exchange(has_warned_, true)) {
            core::warn(fmt::format(
                "the arrays of {} are staged through the host, which is slow: {}", device, why));
        }
        report.route = Route::staged;
        report.reason = is_cpu ? "the array is copied within the host's memory"
                               : "the array is copied to the host";
        return cl::bridge_buffer_on_host(bytes);
    }

    const ShareOptions options_;
    mutable std::recursive_mutex mutex_;        ///< A warning's handler may ask for the report.
    std::vector<std::shared_ptr<Slot>> slots_;  ///< The one used longest ago is first.
    RouteReport report_;
    bool has_warned_ = false;
};

}  // namespace share

namespace opencl {
namespace {

share::opencl::BridgeState& live(const std::shared_ptr<share::opencl::BridgeState>& state) {
    if (state == nullptr) {
        core::fail(ErrorKind::misuse, "this bridge was moved from");
    }
    return *state;
}

}  // namespace

Bridge::Bridge(const ShareOptions& options)
    : state_(std::make_shared<share::opencl::BridgeState>(options)) {
    if (options.route && options.route != Route::imported && options.route != Route::staged) {
        core::fail(ErrorKind::invalid_argument, "a bridge's route is imported or staged, not {}",
                   to_string(*options.route));
    }
}

Fetched Bridge::fetch(const ArrayView& array) const {
    const core::TraceRange range("fetch OpenCL array");
    return live(state_).fetch(array);
}

RouteReport Bridge::route_report() const {
    return live(state_).report();
}

}  // namespace opencl
}  // namespace lightwell
