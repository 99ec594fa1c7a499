#include "share/opencl/memory.hpp"

#include <algorithm>

#include "core/counting.hpp"
#include "core/errors.hpp"
#include "share/memory/system.hpp"
#include "share/opencl/back_ends.hpp"
#include "share/route/route_choice.hpp"

namespace lightwell::share::cl {
namespace {

Memory create(const core::Queue& queue, void* host, std::int64_t bytes) {
    cl_int status = CL_SUCCESS;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | (host != nullptr ? CL_MEM_USE_HOST_PTR : 0);
    Memory memory(driver().clCreateBuffer(queue.opencl.context, flags, bytes, host, &status));
    if (status != CL_SUCCESS) {
        check(status, "make a buffer of " + core::format_bytes(bytes));
    }
    return memory;
}

}  // namespace

bool is_cpu(const core::Queue& queue) {
    return core::opencl::is_cpu(queue.device.index);
}

void check_or_refuse(cl_int status, std::string_view action, const char* remedy) {
    try {
        check(status, action);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::out_of_memory) {
            throw;
        }
        throw Refused(error.what(), remedy);
    }
}

Memory allocate(const core::Queue& queue, std::int64_t bytes) {
    Memory memory = create(queue, nullptr, bytes);
    core::count_allocation();
    return memory;
}

void tie(cl_mem buffer, std::shared_ptr<const void> owner) {
    using Owner = std::shared_ptr<const void>;
    auto held = std::make_unique<Owner>(std::move(owner));
    const auto let_go = [](cl_mem /*buffer*/, void* gone) { delete static_cast<Owner*>(gone); };
    check(driver().clSetMemObjectDestructorCallback(buffer, let_go, held.get()), "watch a buffer");
    (void)held.release();  // NOLINT(bugprone-unused-return-value)
}

void copy(const core::Queue& queue, cl_mem to, std::int64_t to_offset, cl_mem from,
          std::int64_t from_offset, std::int64_t bytes) {
    keep_order(queue.opencl);
    check(driver().clEnqueueCopyBuffer(queue.opencl.handle, from, to, from_offset, to_offset, bytes,
                                       0, nullptr, nullptr),
          "copy a buffer");
    keep_order(queue.opencl);
}

void write(const core::Queue& queue, cl_mem to, const void* from, std::int64_t bytes) {
    keep_order(queue.opencl);
    check(driver().clEnqueueWriteBuffer(queue.opencl.handle, to, CL_TRUE, 0, bytes, from, 0,
                                        nullptr, nullptr),
          "write a buffer");
    keep_order(queue.opencl);
}

void read(const core::Queue& queue, void* to, cl_mem from, std::int64_t bytes,
          std::int64_t offset) {
    keep_order(queue.opencl);
    check(driver().clEnqueueReadBuffer(queue.opencl.handle, from, CL_TRUE, offset, bytes, to, 0,
                                       nullptr, nullptr),
          "read a buffer");
}

void require_host_pointers(const core::Queue& queue, const void* data, std::int64_t bytes) {
    if (!is_cpu(queue)) {
        throw Refused("the OpenCL device is not the CPU", "use a CPU device");
    }
    // Drivers decide by the alignment of the address and of the size.
    const std::int64_t page = page_size();
    const auto start = static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(data) % page);
    const std::int64_t size = std::min(bytes, page + bytes % page);
    const Pages pages(start + size);
    std::byte& last = pages.data()[start + size - 1];

    // The user's queue may be held up by anything.
    const core::OwnedQueue owned(queue);
    const core::Queue& own = owned.get();
    const Memory wrapped = wrap(own, pages.data() + start, size);
    const Memory relay = create(own, nullptr, 1);
    std::byte value{1};
    write(own, relay.get(), &value, 1);
    copy(own, wrapped.get(), size - 1, relay.get(), 0, 1);
    own.synchronize();
    const bool host_sees = last == value;
    last = std::byte{2};
    copy(own, relay.get(), 0, wrapped.get(), size - 1, 1);
    read(own, &value, relay.get(), 1);
    if (!host_sees || value != last) {
        throw Refused("the OpenCL driver keeps a copy of host memory (CL_MEM_USE_HOST_PTR)",
                      "use one that works in place, such as PoCL");
    }
}

Memory wrap(const core::Queue& queue, void* data, std::int64_t bytes) {
    return create(queue, data, bytes);
}

}  // namespace lightwell::share::cl
