#pragma once

#include <span>
#include <vector>

#include <lightwell/plot/borrow_tracker.hpp>

#include "core/errors.hpp"
#include "core/work_memory.hpp"
#include "plot/data/operand.hpp"

namespace lightwell::plot {

/// A `misuse` that passes by itself, as the next frame follows the array.
class MovedWhileRead : public core::PassingError {
public:
    MovedWhileRead()
        : PassingError(
              ErrorKind::misuse,
              "a borrowed array's owner moved or freed its memory while it was being read") {}
};

/// Arrays that a layer borrows, and the order between their streams and the one that reads them.
class Borrowed {
public:
    void set(std::span<const Input> inputs, BorrowTracker::Locate locate);
    void clear();

    /// Where they were at the last `locate`.
    [[nodiscard]] std::span<const Input> inputs() const { return inputs_; }
    /// Their `main_queue`, for any thread.
    [[nodiscard]] const core::Queue& queue() const { return queues_.front(); }

    /// Follows arrays that their owner has moved. Throws `misuse` if one is gone.
    void locate();
    /// Throws `MovedWhileRead` if one has moved or gone since then.
    void require_in_place() const;

    /// Puts `reader`'s later work after the arrays' producers. Throws `Capturing`.
    void order_before(const core::Queue& reader);
    /// Puts the producers' later work after the last reading, which was on `reader`.
    void order_after(const core::LastUse& reading, const core::Queue& reader) const;

    /// Lets the default stream catch up with those that it waits for, so that its stand-in does
    /// too.
    void gather_default_stream();

private:
    /// Null if the array is gone.
    [[nodiscard]] const std::byte* address_now(std::size_t index) const;

    std::vector<Input> inputs_;
    std::vector<const std::byte*> first_addresses_;
    BorrowTracker::Locate locate_;
    std::vector<core::Queue> queues_;  ///< The main one, and then each other CUDA stream once.
    core::Event produced_;
};

/// The stream of an array that has no elements is never used, so the main one stands for it.
[[nodiscard]] inline const core::Queue& queue_of(const Input& input, std::span<const Input> all) {
    return input.operand.empty() ? main_queue(all) : input.queue;
}

}  // namespace lightwell::plot
