#include "core/stopwatch.hpp"

#include <algorithm>

namespace lightwell::core {
namespace {

bool try_to_record(Event& event, const Queue& queue) noexcept {
    try {
        event.record(queue.outside_captures());
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

}  // namespace

void Stopwatch::start(const Queue& queue) noexcept {
    has_stopped_ = false;
    context_ = queue.is_cuda() && try_to_record(start_, queue) ? queue.context : CudaContext{};
}

void Stopwatch::stop(const Queue& queue) noexcept {
    if (has_started() && queue.context == context_) {
        has_stopped_ = try_to_record(stop_, queue);
    }
}

bool Stopwatch::is_start_ahead() const noexcept {
    try {
        return has_started() && !start_.is_done();
    } catch (const std::exception&) {
        return false;
    }
}

std::optional<Seconds> Stopwatch::read() const noexcept {
    try {
        if (has_stopped_ && !(stop_.is_done() && start_.is_done())) {
            return std::nullopt;
        }
        return Seconds(has_stopped_ ? std::max(stop_.seconds_since(start_), 0.0) : 0);
    } catch (const std::exception&) {
        return Seconds(0);
    }
}

}  // namespace lightwell::core
