#include "view/live/frame_loop.hpp"

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "view/figure/figure_state.hpp"
#include "view/frame/pacing.hpp"
#include "view/live/open_loops.hpp"

namespace lightwell::view {
namespace {

using namespace std::chrono_literals;
using plot::Clock;

ViewerOptions checked(const ViewerOptions& options) {
    if (!(options.budget > 0 && options.budget <= 1)) {
        core::fail(ErrorKind::invalid_argument,
                   "a budget is a share of the job's time, above 0 and at most 1, not {}",
                   options.budget);
    }
    if (!(options.fps >= 0.001)) {
        core::fail(ErrorKind::invalid_argument, "fps must be at least 0.001, and it is {}",
                   options.fps);
    }
    return options;
}

}  // namespace

FrameLoop::FrameLoop(const Figure& figure, const ViewerOptions& options)
    : figure_(figure),
      options_(checked(options)),
      scene_(FigureAccess::scene(figure)),
      least_period_(std::chrono::duration_cast<Clock::duration>(Seconds(1 / options.fps))),
      own_thread_(scene_.sync()->mutex),
      budget_(options.budget, scene_.sync()->meter) {
    process_.start();
}

FrameLoop::~FrameLoop() {
    if (process_.is_in_child()) {
        [[maybe_unused]] const auto* parents_thread = thread_.release();
        [[maybe_unused]] const auto* parents_condition = changed_.release();
    } else if (thread_ && thread_->joinable()) {
        // The thread holds a reference until its last step.
        thread_->detach();
    }
}

std::shared_ptr<FrameLoop> FrameLoop::start(const Figure& figure, const ViewerOptions& options,
                                            const SinkFactory& make_sink) {
    FigureAccess::scene(figure).sync()->viewers.require_own_process();
    auto state = std::make_shared<FrameLoop>(figure, options);
    close_at_exit(state);
    try {
        const std::scoped_lock lock(state->joining_);
        state->thread_ =
            std::make_unique<std::thread>([state, &make_sink] { state->run(make_sink); });
    } catch (...) {
        state->is_open_ = false;
        throw;
    }
    try {
        std::unique_lock lock(state->mutex_);
        state->wait_for(lock, Seconds::max(), [&] { return state->has_sink_; });
        state->wait_for(lock, 700ms, [&] { return state->served_ > 0; });
        state->has_caller_returned_ = true;
        lock.unlock();
        close_at_exit(state);
    } catch (...) {
        state->close();
        throw;
    }
    return state;
}

void FrameLoop::run(const SinkFactory& make_sink) noexcept {
    const ViewThread::Scope scope(own_thread_);
    std::exception_ptr failure;
    std::string reason;
    try {
        if (!own_thread_.must_stop()) {
            const auto viewer = scene_.add_viewer();
            show_until_closed(*make_sink());
        }
    } catch (const kernel::Interrupted&) {  // NOLINT(bugprone-empty-catch): it was told to close
    } catch (const std::exception& error) {
        failure = std::current_exception();
        reason = error.what();
    } catch (...) {
        failure = std::current_exception();
    }
    set_watched(false);
    scene_.tidy_after_viewer();
    std::unique_lock lock(mutex_);
    if (has_caller_returned_ && !reason.empty()) {
        lock.unlock();
        core::warn("a viewer has closed: " + reason);
        lock.lock();
    }
    failure_ = failure;
    status_ = {};
    is_open_ = false;
    changed_->notify_all();
}

void FrameLoop::set_watched(bool is_watched) {
    if (std::exchange(is_watched_, is_watched) != is_watched) {
        scene_.sync()->lost_audiences += is_watched ? 0 : 1;
        scene_.sync()->watched_viewers += is_watched ? 1 : -1;
    }
}

void FrameLoop::follow_audience(const Sink& sink) {
    set_watched(sink.is_watched());
    // With nobody watching, a rare update still gives whoever comes a recent picture. The cap is
    // made up for the haste of `is_update_due`.
    update_period_ =
        std::max<Clock::duration>(is_watched_ ? sink.frame_period() : 1s, least_period_ * 50 / 49);
}

void FrameLoop::show_until_closed(Sink& sink) {
    FrameMaker maker(sink, own_thread_, budget_);
    const bool is_paced = options_.vsync || options_.headless;
    // Frames are a little faster than updates, so that each has one.
    const Clock::duration period = std::max(sink.frame_period(), least_period_ * 24 / 25);
    // Input is answered at a screen's pace, whatever the cap.
    const Clock::duration input_period =
        std::max(sink.frame_period(), std::min<Clock::duration>(period, 16ms));
    Pacer pacer;
    Pacer input_pacer;
    follow_audience(sink);
    {
        const std::scoped_lock lock(mutex_);
        has_sink_ = true;
        changed_->notify_all();
    }
    serve_requests(sink, maker);
    // Looking for updates, where they could wake it, keeps system calls out of the user's `update`.
    for (Seconds patience = 0s; !own_thread_.must_stop() && sink.handle_input(patience);) {
        follow_audience(sink);
        maker.tend();
        const Clock::time_point now = Clock::now();
        bool is_time = false;
        if (sink.is_urgent() || own_thread_.has_just_run_handler()) {
            is_time = !is_paced || input_pacer.is_due(input_period);
        } else if (scene_.sync()->last_asked_update.load() != answered_update_) {
            is_time = (!is_paced || input_pacer.is_due()) && !is_amid_updates(now);
        } else {
            is_time =
                (!is_paced || pacer.is_due()) && budget_.allows_frame(now) && !awaits_update(now);
        }
        if (!serve_requests(sink, maker) && is_time && maker.setbacks().allows_attempt() &&
            present(sink, maker, FrameSource::Updates::finished)) {
            // From the frame's start, as a driver that is busy can make it take most of a period.
            input_pacer.count_frame(input_period, now);
            pacer.count_frame(pacer.is_due() ? period : 0s, now);
        }
        publish_status(sink, maker);
        const bool is_live = Clock::now() - scene_.last_update() < 500ms;
        patience = is_live || sink.is_outdated() ? 1ms : 8ms;
    }
}

bool FrameLoop::is_amid_updates(Clock::time_point now) const {
    return scene_.sync()->meter.is_in_round() && now - scene_.last_update() < 2ms &&
           now - was_due_at_.load() < 50ms;
}

bool FrameLoop::awaits_update(Clock::time_point now) const {
    const Clock::time_point put_off_at = put_off_update_at_;
    return put_off_at > scene_.sync()->last_asked_update.load() && now - put_off_at < 1s;
}

bool FrameLoop::present(Sink& sink, FrameMaker& maker, FrameSource::Updates which) {
    const bool answers_input = sink.is_urgent();
    const Clock::time_point start = Clock::now();
    const Clock::time_point last_update = scene_.last_update();
    const plot::SceneSync& sync = *scene_.sync();
    const Clock::time_point asked_update = sync.last_asked_update;
    const std::uint64_t asked_epoch = sync.last_asked_epoch;
    const bool was_exact = !sink.source().was_approximate();
    is_reading_borrowed_ = sink.source().borrowed_on_cpu();
    const bool has_presented = maker.present(which, frames_ == 0 && sink.is_watched());
    is_reading_borrowed_ = false;
    if ((has_presented && sync.first_unshown_epoch > asked_epoch) || maker.was_interrupted()) {
        answered_update_ = asked_update;
    }
    if (!has_presented) {
        return false;
    }
    ++frames_;
    const bool has_new_data = std::exchange(update_in_last_frame_, last_update) != last_update;
    if (sink.source().was_approximate() && (answers_input || (was_exact && !has_new_data))) {
        approximate_since_ = start;
    }
    return true;
}

bool FrameLoop::serve_requests(Sink& sink, FrameMaker& maker) {
    std::unique_lock lock(mutex_);
    const std::uint64_t requests = requests_;
    const bool reads = readers_ > 0;
    if (requests == served_) {
        return false;
    }
    lock.unlock();
    present(sink, maker, FrameSource::Updates::all);
    if (maker.was_interrupted()) {
        return true;
    }
    Answer answer{maker.setbacks().failure(), maker.setbacks().will_pass()};
    std::optional<Array> frame;
    try {
        frame = reads && !answer.failure ? sink.read_back() : std::nullopt;
    } catch (const std::exception&) {
        answer = {std::current_exception()};
    }
    publish_status(sink, maker);
    lock.lock();
    if (frame) {
        read_frame_ = std::move(frame);
    }
    answer_ = std::move(answer);
    served_ = requests;
    changed_->notify_all();
    return true;
}

void FrameLoop::publish_status(Sink& sink, const FrameMaker& maker) {
    const Clock::time_point now = Clock::now();
    const std::string& trouble =
        maker.trouble().empty() ? sink.source().why_outdated() : maker.trouble();
    if (now < next_report_ && trouble == status_.trouble) {
        return;
    }
    next_report_ = now + 500ms;
    const Status status{budget_.recent_cost(now), trouble};
    sink.report(status);
    const std::scoped_lock lock(mutex_);
    status_ = status;
}

template <class Condition>
bool FrameLoop::wait_for(std::unique_lock<std::mutex>& lock, Seconds timeout, Condition condition) {
    if (own_thread_.is_this_one()) {
        core::fail(ErrorKind::misuse, "a handler cannot wait for the viewer that runs it");
    }
    const auto is_over = [&] { return !is_open() || condition(); };
    if (timeout < 24h * 365) {
        changed_->wait_for(lock, timeout, is_over);
    } else {
        changed_->wait(lock, is_over);
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return condition();
}

bool FrameLoop::wants_update(Clock::time_point now) {
    const Clock::time_point last_update =
        std::max(scene_.sync()->last_asked_update.load(), first_update_);
    const bool is_pressing = last_update < approximate_since_.load();
    if (!(is_pressing || is_update_due(now, last_update, update_period_)) ||
        !budget_.allows_update(now, last_update, is_pressing)) {
        return false;
    }
    if (is_reading_borrowed_ && now - last_update < Budget::longest_wait) {
        put_off_update_at_ = now;
        return false;
    }
    return true;
}

bool FrameLoop::is_due(std::optional<Stream> stream) {
    if (!is_open() || scene_.is_paused()) {
        return false;
    }
    plot::UpdateMeter& meter = scene_.sync()->meter;
    meter.end_round(this);
    const Clock::time_point now = Clock::now();
    if (!wants_update(now)) {
        return false;
    }
    was_due_at_ = now;
    return meter.begin_round(this, stream);
}

bool FrameLoop::is_open() const {
    return is_open_ && !is_let_go_ && !process_.is_in_child();
}

bool FrameLoop::is_display_silent() {
    if (!own_thread_.is_stuck_on_display()) {
        return false;
    }
    // The display also waits for the frame, which may be queued behind the job's kernels.
    const plot::SceneSync::Lock lock(scene_.sync()->mutex, std::try_to_lock);
    if (lock && !scene_.sync()->timeline.is_over()) {
        own_thread_.excuse_display();
        return false;
    }
    return lock.owns_lock();
}

Status FrameLoop::status() {
    if (!is_open()) {
        return {};
    }
    const bool is_stuck = is_display_silent();
    const std::scoped_lock lock(mutex_);
    return is_stuck ? Status{status_.cost, "the display does not answer"} : status_;
}

bool FrameLoop::wait(Seconds timeout) {
    if (process_.is_in_child()) {
        return true;
    }
    std::unique_lock lock(mutex_);
    return wait_for(lock, timeout, [&] { return !is_open(); });
}

bool FrameLoop::flush(Seconds timeout) {
    if (process_.is_in_child()) {
        return false;
    }
    std::unique_lock lock(mutex_);
    const std::uint64_t request = ++requests_;
    if (!wait_for(lock, timeout, [&] { return served_ >= request; })) {
        return false;
    }
    if (answer_.failure && !answer_.will_pass) {
        std::rethrow_exception(answer_.failure);
    }
    return !answer_.failure;
}

Array FrameLoop::read() {
    if (!options_.headless) {
        core::fail(ErrorKind::misuse,
                   "only a headless viewer can be read; render the figure instead");
    }
    if (!process_.is_in_child()) {
        std::unique_lock lock(mutex_);
        const std::uint64_t request = ++requests_;
        ++readers_;
        const bool is_served = wait_for(lock, Seconds::max(), [&] { return served_ >= request; });
        --readers_;
        if (is_served && answer_.failure) {
            std::rethrow_exception(answer_.failure);
        }
        if (is_served && read_frame_) {
            return *read_frame_;
        }
    }
    core::fail(ErrorKind::misuse, "the viewer is closed, so it has no frame to read");
}

bool FrameLoop::has_ended_within(Seconds timeout) {
    std::unique_lock lock(mutex_);
    return changed_->wait_for(lock, std::min<Seconds>(timeout, 24h * 365),
                              [&] { return !is_open_; });
}

void FrameLoop::let_go() {
    const std::scoped_lock lock(mutex_);
    is_let_go_ = true;
    changed_->notify_all();
}

bool FrameLoop::lets_go_if_stuck() {
    if (!is_let_go_ && is_display_silent()) {
        let_go();
        core::warn("a window's display does not answer, so the window stays until it does");
    }
    return is_let_go_;
}

void FrameLoop::close() noexcept {
    own_thread_.ask_to_stop();
    if (own_thread_.is_this_one() || process_.is_in_child() || (is_let_go_ && is_open_)) {
        return;
    }
    while (!has_ended_within(100ms)) {
        if (lets_go_if_stuck()) {
            return;
        }
    }
    const std::scoped_lock lock(joining_);
    if (thread_ && thread_->joinable()) {
        thread_->join();
    }
}

bool FrameLoop::close_within(Seconds timeout) noexcept {
    own_thread_.ask_to_stop();
    if (own_thread_.is_this_one() || process_.is_in_child() || is_let_go_ ||
        has_ended_within(timeout)) {
        close();
        return true;
    }
    if (own_thread_.is_in_handler()) {
        let_go();
    }
    return lets_go_if_stuck();
}

void FrameLoop::close_for_exit() noexcept {
    if (own_thread_.is_this_one() || process_.is_in_child()) {
        return;
    }
    while (!close_within(250ms)) {
    }
    while (is_open_ && !own_thread_.strand()) {
        has_ended_within(1ms);
    }
    close();
}

}  // namespace lightwell::view
