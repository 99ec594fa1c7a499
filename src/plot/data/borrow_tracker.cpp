#include <lightwell/plot/borrow_tracker.hpp>

#include <utility>

namespace lightwell {
namespace {

thread_local const BorrowTracker* innermost = nullptr;

}  // namespace

BorrowTracker::BorrowTracker(Locate locate)
    : locate_(std::move(locate)), outer_(std::exchange(innermost, this)) {}

BorrowTracker::~BorrowTracker() {
    innermost = outer_;
}

BorrowTracker::Locate BorrowTracker::current() {
    return innermost != nullptr ? innermost->locate_ : nullptr;
}

}  // namespace lightwell
