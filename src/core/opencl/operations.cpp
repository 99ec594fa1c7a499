#include "core/opencl/operations.hpp"

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "core/opencl/driver.hpp"

namespace lightwell::core::opencl {

Queue queue_of(cl_command_queue handle) {
    if (handle == nullptr) {
        fail(ErrorKind::invalid_argument, "the OpenCL queue is null");
    }
    const auto info = driver().clGetCommandQueueInfo;
    auto* device = ask<cl_device_id>(info, handle, CL_QUEUE_DEVICE);
    if (device == nullptr) {
        fail(ErrorKind::invalid_argument, "OpenCL does not know the queue");
    }
    const auto properties = ask<cl_command_queue_properties>(info, handle, CL_QUEUE_PROPERTIES);
    return {.device = Device::opencl(index_of(device)),
            .opencl = {ask<cl_context>(info, handle, CL_QUEUE_CONTEXT), device, handle,
                       (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0}};
}

cl_command_queue create_queue(const OpenClQueue& beside) {
    cl_int status = CL_SUCCESS;
    auto* handle = driver().clCreateCommandQueue(beside.context, beside.device, 0, &status);
    check(status, "make a queue");
    return handle;
}

void QueueReference::hold(const Queue& queue) {
    if (queue.is_opencl() && queue.opencl.handle != handle_) {
        check(driver().clRetainCommandQueue(queue.opencl.handle), "keep a queue");
        release(std::exchange(handle_, queue.opencl.handle));
    }
}

void release(cl_command_queue handle) noexcept {
    const Reference<cl_command_queue, &Driver::clReleaseCommandQueue> last(handle);
}

void finish(const OpenClQueue& queue) {
    check(driver().clFinish(queue.handle), "finish its work");
}

void keep_order(const OpenClQueue& queue) {
    if (queue.is_out_of_order) {
        count_host_wait();
        finish(queue);
    }
}

cl_event mark(const OpenClQueue& queue) {
    keep_order(queue);
    cl_event event = nullptr;
    check(driver().clEnqueueMarkerWithWaitList(queue.handle, 0, nullptr, &event), "mark its work");
    if (const cl_int status = driver().clFlush(queue.handle); status != CL_SUCCESS) {
        release(event);
        check(status, "start its work");
    }
    return event;
}

bool wait_for(const OpenClQueue& queue, cl_event event) {
    if (queue.is_out_of_order ||
        ask<cl_context>(driver().clGetEventInfo, event, CL_EVENT_CONTEXT) != queue.context) {
        return false;
    }
    check(driver().clEnqueueBarrierWithWaitList(queue.handle, 1, &event, nullptr),
          "order its work");
    return true;
}

void wait_for(cl_event event) {
    check(driver().clWaitForEvents(1, &event), "finish its work");
}

bool is_done(cl_event event) {
    // A failure is negative, and is over too.
    return ask<cl_int>(driver().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) <=
           CL_COMPLETE;
}

void release(cl_event event) noexcept {
    const Reference<cl_event, &Driver::clReleaseEvent> last(event);
}

}  // namespace lightwell::core::opencl
