#pragma once

#include <functional>

namespace lightwell {

/// For arrays whose owner may move or free their memory without an `update`, as torch's `resize_`
/// does. While it lives, a layer that borrows arrays on this thread also takes a copy of `locate`.
class BorrowTracker {
public:
    /// Given an address within an array as it was borrowed, it returns where that element is now,
    /// or null if it is gone. It is called before, during and after each frame, on any thread, with
    /// the figure locked. A frame fails with `misuse` if the array is gone, or moves meanwhile.
    using Locate = std::function<const void*(const void* address)>;

    explicit BorrowTracker(Locate locate);
    ~BorrowTracker();
    BorrowTracker(const BorrowTracker&) = delete;
    BorrowTracker& operator=(const BorrowTracker&) = delete;

    /// That of the calling thread's innermost tracker; empty if it has none.
    [[nodiscard]] static Locate current();

private:
    Locate locate_;
    const BorrowTracker* outer_;
};

}  // namespace lightwell
