#pragma once

#include <functional>

namespace lightwell {

/// For arrays whose owner may move or free their memory without an `update`, as torch's `resize_`
/// does. While it lives, a layer that borrows arrays on this thread also takes a copy of `locate`.
class BorrowTracker {
public:
    /// Given an address within an array as it was borrowed, it returns where that element is now,
    /// or null if it is gone: the frame then fails with `misuse`. It is called before each frame,
    /// on any thread, with the figure locked.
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
