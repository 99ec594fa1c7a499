#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#include <string>
#include <string_view>
#include <utility>

namespace lightwell::core::opencl {

/// All of OpenCL 1.2.
#define LIGHTWELL_OPENCL_FUNCTIONS(X)           \
    X(clCreateBuffer)                           \
    X(clCreateCommandQueue)                     \
    X(clCreateContext)                          \
    X(clCreateFromGLBuffer)                     \
    X(clCreateFromGLRenderbuffer)               \
    X(clCreateFromGLTexture)                    \
    X(clCreateImage)                            \
    X(clEnqueueAcquireGLObjects)                \
    X(clEnqueueBarrierWithWaitList)             \
    X(clEnqueueCopyBuffer)                      \
    X(clEnqueueCopyBufferToImage)               \
    X(clEnqueueCopyImageToBuffer)               \
    X(clEnqueueMapBuffer)                       \
    X(clEnqueueMarkerWithWaitList)              \
    X(clEnqueueReadBuffer)                      \
    X(clEnqueueReleaseGLObjects)                \
    X(clEnqueueUnmapMemObject)                  \
    X(clEnqueueWriteBuffer)                     \
    X(clFinish)                                 \
    X(clFlush)                                  \
    X(clGetCommandQueueInfo)                    \
    X(clGetContextInfo)                         \
    X(clGetDeviceIDs)                           \
    X(clGetDeviceInfo)                          \
    X(clGetEventInfo)                           \
    X(clGetExtensionFunctionAddressForPlatform) \
    X(clGetImageInfo)                           \
    X(clGetMemObjectInfo)                       \
    X(clGetPlatformIDs)                         \
    X(clGetSupportedImageFormats)               \
    X(clReleaseCommandQueue)                    \
    X(clReleaseContext)                         \
    X(clReleaseEvent)                           \
    X(clReleaseMemObject)                       \
    X(clRetainCommandQueue)                     \
    X(clSetMemObjectDestructorCallback)         \
    X(clWaitForEvents)

/// The loader's entry points. Tests replace some, to stand in for a driver or to make it fail.
struct Driver {
#define LIGHTWELL_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-*)
    LIGHTWELL_OPENCL_FUNCTIONS(LIGHTWELL_DECLARE)
    LIGHTWELL_DECLARE(clCreateBufferWithProperties)  ///< Null in a loader older than OpenCL 3.0.
#undef LIGHTWELL_DECLARE
};

/// Loads the loader on first use, preferring one that the process has. Throws `unavailable`.
[[nodiscard]] Driver& driver();

/// True while the process exits, when the drivers may have shut down, and in a forked child.
[[nodiscard]] bool is_gone() noexcept;

/// Such as "CL_INVALID_VALUE".
[[nodiscard]] std::string error_name(cl_int status);

/// Throws "OpenCL cannot ACTION", of kind `out_of_memory` or `opencl`.
void check(cl_int status, std::string_view action);

/// Holds one reference to an OpenCL object.
template <class Handle, cl_int (*Driver::*release)(Handle)>
class Reference {
public:
    Reference() = default;
    /// Takes over a reference of the caller's.
    explicit Reference(Handle handle) : handle_(handle) {}
    ~Reference() {  // NOLINT(bugprone-exception-escape): a handle shows that there is a driver.
        if (handle_ != nullptr && !is_gone()) {
            (driver().*release)(handle_);
        }
    }
    Reference(Reference&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    Reference& operator=(Reference&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }

    [[nodiscard]] Handle get() const { return handle_; }
    void leak() { handle_ = nullptr; }
    explicit operator bool() const { return handle_ != nullptr; }

private:
    Handle handle_ = nullptr;
};

using Memory = Reference<cl_mem, &Driver::clReleaseMemObject>;
using Context = Reference<cl_context, &Driver::clReleaseContext>;

/// One answer of a `clGet...Info` function; zero if it gives none.
template <class T, class Function, class Object>
[[nodiscard]] T ask(Function function, Object object, cl_uint name) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-*): many answers are handles.
    return function(object, name, sizeof value, &value, nullptr) == CL_SUCCESS ? value : T{};
}

/// The device that `Device::opencl(index)` names. Throws `unavailable`.
[[nodiscard]] cl_device_id device_at(int index);
/// The reverse; a sub-device has its parent's index.
[[nodiscard]] int index_of(cl_device_id device);

[[nodiscard]] bool has_extension(cl_device_id device, std::string_view name);

}  // namespace lightwell::core::opencl
