#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <typeindex>
#include <utility>
#include <vector>

#include "kernel/for_each_prepared.hpp"

namespace lightwell::kernel {

/// Gathers small jobs that do not depend on each other, so that those of one kind share a launch.
/// For a small picture, a launch takes longer than its work.
class Bundle {
public:
    explicit Bundle(const core::Queue& queue) : queue_(queue) {}
    ~Bundle() {
        for (const auto& undo : undos_) {
            undo();
        }
    }
    Bundle(const Bundle&) = delete;
    Bundle& operator=(const Bundle&) = delete;

    /// `run` will call `Start(queue, jobs)` with this job among others, after all earlier rounds.
    template <auto Start, class Job>
    void add(const Job& job, int round = 0) {
        using Kind = Jobs<Start, Job>;
        std::unique_ptr<AnyJobs>& jobs = waiting_[{round, typeid(Kind)}];
        if (jobs == nullptr) {
            jobs = std::make_unique<Kind>();
        }
        static_cast<Kind&>(*jobs).all.push_back(job);
    }

    /// If it is destroyed before the next `run` has succeeded, it calls this, which must not throw.
    void if_abandoned(std::function<void()> undo) { undos_.push_back(std::move(undo)); }

    /// Queues all that waits.
    void run() {
        for (const auto& [key, jobs] : std::exchange(waiting_, {})) {
            jobs->start(queue_);
        }
        undos_.clear();
    }

private:
    struct AnyJobs {
        virtual ~AnyJobs() = default;
        virtual void start(const core::Queue& queue) const = 0;
    };

    template <auto Start, class Job>
    struct Jobs final : AnyJobs {
        std::vector<Job> all;

        void start(const core::Queue& queue) const override { Start(queue, all); }
    };

    core::Queue queue_;
    std::map<std::pair<int, std::type_index>, std::unique_ptr<AnyJobs>> waiting_;
    std::vector<std::function<void()>> undos_;
};

/// A call of `for_each`, or for a body with a `prepare` of `for_each_prepared`, that is yet to be
/// made. Its grid is not empty.
template <class Body>
struct Call {
    Grid grid;
    Body body;
};

template <class Body>
concept HasPrepare = requires(const Body& body) {
    body.prepare();
};

/// Defined in bundle.cuh. A .cu file builds it with `LIGHTWELL_CUDA_BUNDLED_KERNEL(Body)`.
template <class Body>
void cuda_make_calls(const core::Queue& queue, std::span<const Call<Body>> calls);

template <class Body>
void make_calls(const core::Queue& queue, std::span<const Call<Body>> calls) {
#if LIGHTWELL_WITH_CUDA
    if (queue.is_cuda() && calls.size() > 1) {
        cuda_make_calls(queue, calls);
        return;
    }
#endif
    for (const Call<Body>& call : calls) {
        if constexpr (HasPrepare<Body>) {
            for_each_prepared(queue, call.grid, call.body);
        } else {
            for_each(queue, call.grid, call.body);
        }
    }
}

/// A larger grid fills a GPU by itself.
inline constexpr std::int64_t most_bundled_points = 1 << 19;

/// Leaves the call to the bundle. With none, or for a large grid, it makes it at once.
template <class Body>
void for_each_bundled(const core::Queue& queue, Bundle* bundle, Grid grid, const Body& body,
                      int round = 0) {
    if (grid.width <= 0 || grid.height <= 0) {
        return;
    }
    const Call<Body> call{grid, body};
    if (bundle != nullptr && grid.width * grid.height <= most_bundled_points) {
        bundle->add<make_calls<Body>>(call, round);
    } else {
        make_calls<Body>(queue, {&call, 1});
    }
}

}  // namespace lightwell::kernel
