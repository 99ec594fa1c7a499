#include "share/cuda/late_release.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "core/counting.hpp"
#include "core/fork_watch.hpp"
#include "gl/context_state.hpp"
#include "share/cuda/interop.hpp"

namespace lightwell::share {
namespace {

class Releases {
public:
    [[nodiscard]] static Releases& get() {
        // Never destroyed: the user's static objects may hold imports.
        static auto* instance = new Releases;
        return *instance;
    }

    void watch(const std::shared_ptr<Mark>& mark) {
        const std::scoped_lock lock(marks_mutex_);
        std::erase_if(marks_, [](const auto& each) { return each.expired(); });
        marks_.push_back(mark);
    }

    [[nodiscard]] std::shared_mutex& gate() { return gate_; }

    void add(const core::CudaContext& context, std::function<void()> release) {
        if (process_.is_in_child()) {
            return;
        }
        const std::scoped_lock lock(mutex_);
        waiting_.push_back({context, std::move(release)});
        run_those_that_may();
        if (!waiting_.empty() && !has_keeper_ && !is_exiting_) {
            std::thread([this] { keep(); }).detach();
            has_keeper_ = true;
        }
    }

private:
    struct Entry {
        core::CudaContext context;
        std::function<void()> release;
    };

    Releases() {
        process_.start();
        // CUDA has started, so this runs before the driver shuts down.
        (void)std::atexit([] {
            if (Releases& self = get(); !self.process_.is_in_child()) {
                const std::scoped_lock lock(self.mutex_);
                self.is_exiting_ = true;
            }
        });
    }

    [[nodiscard]] bool is_quiet(const core::CudaContext& context) {
        const std::scoped_lock lock(marks_mutex_);
        return std::ranges::all_of(marks_, [&](const auto& each) {
            const std::shared_ptr<Mark> mark = each.lock();
            return mark == nullptr || mark->context() != context || mark->has_passed();
        });
    }

    void run_those_that_may() {
        std::erase_if(waiting_, [&](const Entry& entry) {
            // Asked first without the gate, so that a busy loop's waits do not meet it closed.
            if (!is_quiet(entry.context)) {
                return false;
            }
            const std::unique_lock closed(gate_, std::try_to_lock);
            const bool may = closed && is_quiet(entry.context);
            if (may) {
                core::warn_on_failure(entry.release);
            }
            return may;
        });
    }

    void keep() {
        for (bool has_work = true; has_work;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            const std::scoped_lock lock(mutex_);
            if (!is_exiting_) {
                run_those_that_may();
            }
            has_work = has_keeper_ = !is_exiting_ && !waiting_.empty();
        }
    }

    core::ForkWatch process_;
    /// Shared while a wait is queued, and exclusive while something is released.
    std::shared_mutex gate_;

    std::mutex marks_mutex_;
    std::vector<std::weak_ptr<Mark>> marks_;

    std::mutex mutex_;
    std::list<Entry> waiting_;
    bool has_keeper_ = false;
    bool is_exiting_ = false;
};

}  // namespace

Mark::Mark(const core::CudaContext& context)
    : context_(context), event_(core::cuda::create_event(context)) {}

Mark::~Mark() {
    core::cuda::destroy_event(context_, event_);
}

std::shared_ptr<Mark> Mark::make(const core::CudaContext& context) {
    std::shared_ptr<Mark> mark(new Mark(context));
    Releases::get().watch(mark);
    return mark;
}

void Mark::record(const core::Queue& queue) const {
    core::cuda::record_event(queue, event_);
}

bool Mark::has_passed() const {
    try {
        return core::cuda::is_event_done(context_, event_);
    } catch (const Error&) {
        return true;
    }
}

std::shared_lock<std::shared_mutex> hold_off_releases() {
    return std::shared_lock(Releases::get().gate());
}

void release_when_quiet(const core::CudaContext& context, std::function<void()> release) noexcept {
    if (!gl::drivers_are_gone()) {
        core::warn_on_failure([&] { Releases::get().add(context, std::move(release)); });
    }
}

void finish_beside_captures(const core::CudaContext& context) noexcept {
    core::cuda::clean_up(context, "finish the GPU's work", [] {
        // Freeing waits as synchronizing does, which CUDA does not hold against a capture.
        CUdeviceptr scrap = 0;
        if (core::cuda::driver().cuMemAlloc(&scrap, 1) != CUDA_SUCCESS) {
            return finish_cuda_work();
        }
        core::count_host_wait();
        return core::cuda::driver().cuMemFree(scrap);
    });
}

}  // namespace lightwell::share
