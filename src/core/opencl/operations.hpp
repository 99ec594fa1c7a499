#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/queue.hpp"

struct _cl_event;  // NOLINT(bugprone-reserved-identifier)

/// What the rest of the layer needs of OpenCL, without its headers.
namespace lightwell::core::opencl {

[[nodiscard]] std::string device_name(int index);
[[nodiscard]] bool is_cpu(int index);
/// Empty if the driver does not tell.
[[nodiscard]] std::optional<std::array<std::uint8_t, 16>> device_uuid(int index);

/// Throws `invalid_argument` for what is no queue.
[[nodiscard]] Queue queue_of(_cl_command_queue* handle);
/// One that runs in order, for the same context and device.
[[nodiscard]] _cl_command_queue* create_queue(const OpenClQueue& beside);
void release(_cl_command_queue* handle) noexcept;
void finish(const OpenClQueue& queue);
/// Puts later commands after earlier ones, in a queue that does not do so itself. That is a counted
/// wait: with a barrier in its place, NVIDIA's driver gave frames that were not yet written.
void keep_order(const OpenClQueue& queue);

/// Marks all the commands so far, and sends them to the device.
[[nodiscard]] _cl_event* mark(const OpenClQueue& queue);
/// Puts the queue's later commands after the event. False, having done nothing, if the event is
/// of another context or the queue is out of order.
[[nodiscard]] bool wait_for(const OpenClQueue& queue, _cl_event* event);
void wait_for(_cl_event* event);
[[nodiscard]] bool is_done(_cl_event* event);
void release(_cl_event* event) noexcept;

/// Keeps an OpenCL queue valid.
class QueueReference {
public:
    QueueReference() = default;
    ~QueueReference() { release(handle_); }
    QueueReference(QueueReference&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
    QueueReference& operator=(QueueReference&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }

    /// In place of any earlier one. Another kind of queue changes nothing.
    void hold(const Queue& queue);
    [[nodiscard]] _cl_command_queue* get() const { return handle_; }

private:
    _cl_command_queue* handle_ = nullptr;
};

}  // namespace lightwell::core::opencl
