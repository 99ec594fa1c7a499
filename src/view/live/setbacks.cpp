#include "view/live/setbacks.hpp"

#include <algorithm>
#include <new>

#include "core/errors.hpp"
#include "core/queue.hpp"

namespace lightwell::view {

using namespace std::chrono_literals;

ErrorKind kind_of(const std::exception& failure) {
    if (const auto* error = dynamic_cast<const Error*>(&failure)) {
        return error->kind();
    }
    return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? ErrorKind::out_of_memory
                                                                    : ErrorKind::io;
}

bool passes_by_itself(const std::exception& failure) {
    return dynamic_cast<const core::PassingError*>(&failure) != nullptr ||
           kind_of(failure) == ErrorKind::out_of_memory;
}

void Setbacks::note(const std::exception& failure) {
    const Clock::time_point now = Clock::now();
    const bool is_capture = dynamic_cast<const core::Capturing*>(&failure) != nullptr;
    failure_ = std::current_exception();
    reason_ =
        is_capture ? "the array's stream is being captured into a CUDA graph" : failure.what();
    will_pass_ = passes_by_itself(failure);
    pause_ = is_capture ? 8ms : std::clamp<Clock::duration>(2 * pause_, 8ms, 500ms);
    next_attempt_ = now + pause_;
    if (is_capture) {
        return;
    }
    const auto [seen, is_first] = last_seen_.try_emplace(kind_of(failure), now);
    if (is_first || now - seen->second > 1min) {
        core::warn("a viewer has skipped a frame, and will try again: " + reason_);
    }
    seen->second = now;
}

void Setbacks::note_success() {
    failure_ = nullptr;
    reason_.clear();
    pause_ = {};
}

}  // namespace lightwell::view
