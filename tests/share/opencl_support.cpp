#include "share/opencl_support.hpp"

#include <array>
#include <map>
#include <tuple>

#include "core/shared_library.hpp"

// The drivers, and the compiler in PoCL, keep memory until the process ends.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(*-identifier*)
    return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n";
}
extern "C" const char* __lsan_default_options() {  // NOLINT(*-identifier*)
    return "print_suppressions=0";
}

namespace lightwell::test {
namespace {

constexpr const char* kernels = R"(
kernel void check_and_stamp(global uint* frame, global uint* saw_wrong, uint number, uint checks) {
    size_t x = get_global_id(0);
    // Some lanes are slow, so that a frame taken too early is torn.
    for (volatile uint spin = 0; spin < x % 64 * 8; ++spin) {}
    if (checks && frame[get_global_size(0) + x] != number) *saw_wrong = 1;
    frame[x] = number;
}

kernel void exchange_red_and_alpha(read_only image2d_t source, write_only image2d_t target) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(target, at, read_imagef(source, at).wyzx);
})";

/// A function that Lightwell itself has no use for.
template <class Function>
Function* find(const char* name) {
    Function* function = nullptr;
    core::SharedLibrary::open("libOpenCL.so.1").load(name, function);
    return function;
}
#define LIGHTWELL_CL(name) find<decltype(name)>(#name)

/// Null for a format that OpenCL leaves optional, and the device lacks.
cl_mem image_if_offered(const MappedImage& mapping) {
    try {
        return mapping.opencl_image();
    } catch (const Error&) {  // Once the mapping has given its pixels, it is `misuse`.
        if (mapping.channels() == 4 && mapping.dtype() != DType::int8) {
            throw;
        }
        return nullptr;
    }
}

}  // namespace

std::optional<Device> find_opencl_device(bool cpu) {
    for (int index = 0; index < opencl_status().device_count; ++index) {
        if (core::opencl::is_cpu(index) == cpu) {
            return Device::opencl(index);
        }
    }
    return std::nullopt;
}

UsersOpenCl::UsersOpenCl(Device device, const Options& options) {
    cl_device_id id = core::opencl::device_at(device.index);
    const std::vector<std::intptr_t> properties =
        options.shares_with != nullptr ? opencl::context_properties(*options.shares_with, id)
                                       : std::vector<std::intptr_t>{};
    cl_int status = CL_SUCCESS;
    context_ = core::opencl::Context(
        cl::driver().clCreateContext(properties.data(), 1, &id, nullptr, nullptr, &status));
    cl::check(status, "make a context");
    queue_ = core::Queue::of_any(cl::driver().clCreateCommandQueue(
        context_.get(), id, options.out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0,
        nullptr));
}

UsersOpenCl& UsersOpenCl::kept(Device device, const Options& options) {
    static auto* all = new std::map<std::tuple<int, bool, bool>, UsersOpenCl>;
    const std::tuple key{device.index, options.shares_with != nullptr, options.out_of_order};
    UsersOpenCl& users = all->try_emplace(key, device, options).first->second;
    users.verdict_ = {};
    return users;
}

UsersOpenCl::~UsersOpenCl() {
    cl::driver().clFinish(queue_.opencl.handle);
    if (program_ != nullptr) {
        LIGHTWELL_CL(clReleaseProgram)(program_);
    }
    core::opencl::release(queue_.opencl.handle);
}

cl::Memory UsersOpenCl::hold(std::span<const std::uint8_t> bytes) const {
    cl::Memory memory = cl::allocate(queue_, std::ssize(bytes));
    cl::write(queue_, memory.get(), bytes.data(), std::ssize(bytes));
    return memory;
}

template <class... Arguments>
void UsersOpenCl::run(const char* kernel, std::array<std::size_t, 2> size,
                      const Arguments&... arguments) {
    if (program_ == nullptr) {
        const char* source = kernels;
        program_ =
            LIGHTWELL_CL(clCreateProgramWithSource)(context_.get(), 1, &source, nullptr, nullptr);
        cl::check(LIGHTWELL_CL(clBuildProgram)(program_, 0, nullptr, "", nullptr, nullptr),
                  "build the kernels");
    }
    static auto* const create = LIGHTWELL_CL(clCreateKernel);
    static auto* const set = LIGHTWELL_CL(clSetKernelArg);
    static auto* const enqueue = LIGHTWELL_CL(clEnqueueNDRangeKernel);
    static auto* const release = LIGHTWELL_CL(clReleaseKernel);
    cl_kernel made = create(program_, kernel, nullptr);
    cl_uint index = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-*)
    (cl::check(set(made, index++, sizeof arguments, &arguments), "set an argument"), ...);
    cl::check(
        enqueue(queue_.opencl.handle, made, 2, nullptr, size.data(), nullptr, 0, nullptr, nullptr),
        "run a kernel");
    release(made);
}

void UsersOpenCl::check_and_stamp(cl_mem frame, std::size_t words, std::uint32_t number,
                                  bool checks) {
    if (!verdict_) {
        verdict_ = hold(std::array<std::uint8_t, 4>{});
    }
    run("check_and_stamp", {words, 1}, frame, verdict_.get(), number, checks ? 1U : 0U);
}

bool UsersOpenCl::saw_wrong() const {
    std::uint32_t verdict = 1;
    cl::read(queue_, &verdict, verdict_.get(), sizeof verdict);
    return verdict != 0;
}

void UsersOpenCl::exchange_red_and_alpha(cl_mem source, cl_mem target, int width, int height) {
    run("exchange_red_and_alpha",
        {static_cast<std::size_t>(width), static_cast<std::size_t>(height)}, source, target);
}

void copy_opencl_texels(const MappedImage& mapping, std::uint8_t* bytes, bool to_image) {
    const core::Queue queue = core::Queue::of_any(mapping.stream());
    cl_command_queue handle = queue.opencl.handle;
    if (cl_mem image = mapping.width() < 60 ? image_if_offered(mapping) : nullptr) {
        constexpr std::array<std::size_t, 3> origin{};
        const std::array region{static_cast<std::size_t>(mapping.width()),
                                static_cast<std::size_t>(mapping.height()),
                                static_cast<std::size_t>(mapping.depth())};
        static auto* const write = LIGHTWELL_CL(clEnqueueWriteImage);
        static auto* const read = LIGHTWELL_CL(clEnqueueReadImage);
        const auto call = [&](auto* function) {
            return function(handle, image, CL_TRUE, origin.data(), region.data(), 0, 0, bytes, 0,
                            nullptr, nullptr);
        };
        return cl::check(to_image ? call(write) : call(read), "copy texels");
    }
    const opencl::ArrayView pixels = mapping.opencl_pixels();
    const auto call = [&](auto* function) {
        return function(handle, pixels.buffer, CL_TRUE, pixels.offset,
                        pixels.shape[0] * pixels.strides[0], bytes, 0, nullptr, nullptr);
    };
    cl::check(
        to_image ? call(cl::driver().clEnqueueWriteBuffer) : call(cl::driver().clEnqueueReadBuffer),
        "copy texels");
}

#undef LIGHTWELL_CL

}  // namespace lightwell::test
