#include "plot/data/borrowed.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"

namespace lightwell::plot {

void Borrowed::set(std::span<const Input> inputs, BorrowTracker::Locate locate) {
    clear();
    inputs_.assign(inputs.begin(), inputs.end());
    locate_ = std::move(locate);
    queues_.push_back(main_queue(inputs).for_any_thread());
    for (const Input& input : inputs) {
        first_addresses_.push_back(input.operand.empty() ? nullptr : input.operand.data);
        const core::Queue queue = queue_of(input, inputs).for_any_thread();
        if (queue.is_cuda() && std::ranges::find(queues_, queue) == queues_.end()) {
            queues_.push_back(queue);
        }
    }
}

void Borrowed::clear() {
    inputs_.clear();
    first_addresses_.clear();
    locate_ = nullptr;
    queues_.clear();
}

const std::byte* Borrowed::address_now(std::size_t index) const {
    return static_cast<const std::byte*>(locate_(first_addresses_[index]));
}

void Borrowed::locate() {
    for (std::size_t index = 0; locate_ && index < inputs_.size(); ++index) {
        if (first_addresses_[index] == nullptr) {
            continue;
        }
        const std::byte* address = address_now(index);
        if (address == nullptr) {
            core::fail(ErrorKind::misuse,
                       "a borrowed array's memory has been freed or made smaller by its owner; "
                       "update the layer with the array as it is now");
        }
        inputs_[index].operand.data = address;
    }
}

void Borrowed::require_in_place() const {
    for (std::size_t index = 0; locate_ && index < inputs_.size(); ++index) {
        if (first_addresses_[index] != nullptr &&
            address_now(index) != inputs_[index].operand.data) {
            throw MovedWhileRead();
        }
    }
}

void Borrowed::order_before(const core::Queue& reader) {
    for (const core::Queue& queue : queues_) {
        if (const core::Queue producer = queue.beside_captures();
            producer.is_cuda() && producer != reader) {
            producer.require_no_capture();
            produced_.record(producer);
            produced_.order_before(reader);
        }
    }
}

void Borrowed::order_after(const core::LastUse& reading, const core::Queue& reader) const {
    for (const core::Queue& queue : queues_) {
        // The host's arrays have been read by now, even for a GPU.
        if (const core::Queue producer = queue.beside_captures();
            producer.is_cuda() && producer != reader) {
            reading.order_before(producer);
        }
    }
}

void Borrowed::gather_default_stream() {
    for (const core::Queue& queue : queues_) {
        if (queue.is_cuda() && queue.handle == nullptr) {
            produced_.record(queue.beside_captures());
        }
    }
}

}  // namespace lightwell::plot
