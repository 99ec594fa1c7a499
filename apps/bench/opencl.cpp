// Frames from OpenCL, beside reading them back and uploading them.

#include <dlfcn.h>
#include <epoxy/gl.h>

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <cstring>
#include <memory>

#include <fmt/core.h>

#include <lightwell/lightwell.hpp>

#include "groups.hpp"
#include "timing.hpp"

/// The loader's function, as the program must start without one.
#define CL(name) (entry<decltype(&(name))>(#name))

namespace bench {
namespace {

namespace lw = lightwell;

constexpr std::int64_t side = 4096;
constexpr std::int64_t frame_bytes = side * side * 4;

constexpr const char* source =
    "kernel void fill(global uint4* frame, uint value) { frame[get_global_id(0)] = value; }";

template <class Function>
Function entry(const char* name) {
    static void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    return reinterpret_cast<Function>(dlsym(loader, name));
}

void check(cl_int status) {
    if (status != CL_SUCCESS) {
        throw lw::Error(lw::ErrorKind::opencl, fmt::format("OpenCL gave error {}", status));
    }
}

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

/// The first GPU, and its index among all of OpenCL's devices. Throws `unavailable`.
std::pair<cl_device_id, int> first_gpu() {
    if (lw::opencl_status().device_count == 0) {
        throw lw::Error(lw::ErrorKind::unavailable, lw::opencl_status().reason);
    }
    std::array<cl_platform_id, 16> platforms{};
    cl_uint platform_count = 0;
    check(CL(clGetPlatformIDs)(platforms.size(), platforms.data(), &platform_count));
    int index = 0;
    for (cl_platform_id platform : platforms) {
        std::array<cl_device_id, 64> devices{};
        if (platform != nullptr) {
            CL(clGetDeviceIDs)
            (platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
        }
        for (const auto* device = devices.begin(); *device != nullptr; ++device, ++index) {
            cl_device_type type = 0;
            check(CL(clGetDeviceInfo)(*device, CL_DEVICE_TYPE, sizeof type, &type, nullptr));
            if ((type & CL_DEVICE_TYPE_GPU) != 0) {
                return {*device, index};
            }
        }
    }
    throw lw::Error(lw::ErrorKind::unavailable, "OpenCL has no GPU");
}

/// A simulation, whose kernel writes every byte of a frame.
class Producer {
public:
    explicit Producer(cl_device_id device)
        : context_(CL(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr),
                   CL(clReleaseContext)),
          queue_(CL(clCreateCommandQueue)(context_.get(), device, 0, nullptr),
                 CL(clReleaseCommandQueue)),
          kernel_(nullptr, CL(clReleaseKernel)) {
        const char* text = source;
        const Owned<cl_program> program(
            CL(clCreateProgramWithSource)(context_.get(), 1, &text, nullptr, nullptr),
            CL(clReleaseProgram));
        check(CL(clBuildProgram)(program.get(), 0, nullptr, "", nullptr, nullptr));
        kernel_.reset(CL(clCreateKernel)(program.get(), "fill", nullptr));
    }

    [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }
    [[nodiscard]] std::uint32_t last_value() const { return value_; }

    [[nodiscard]] Owned<cl_mem> allocate(cl_mem_flags flags = CL_MEM_READ_WRITE) const {
        return {CL(clCreateBuffer)(context_.get(), flags, frame_bytes, nullptr, nullptr),
                CL(clReleaseMemObject)};
    }

    void write(cl_mem frame) {
        constexpr std::size_t items = frame_bytes / 16;
        ++value_;
        // NOLINTNEXTLINE(bugprone-sizeof-expression,bugprone-multi-level-*)
        check(CL(clSetKernelArg)(kernel_.get(), 0, sizeof frame, &frame));
        check(CL(clSetKernelArg)(kernel_.get(), 1, sizeof value_, &value_));
        check(CL(clEnqueueNDRangeKernel)(queue(), kernel_.get(), 1, nullptr, &items, nullptr, 0,
                                         nullptr, nullptr));
    }

    void read_back(cl_mem frame, void* host) const {
        check(CL(clEnqueueReadBuffer)(queue(), frame, CL_TRUE, 0, frame_bytes, host, 0, nullptr,
                                      nullptr));
    }

    void finish() const { check(CL(clFinish)(queue())); }

private:
    Owned<cl_context> context_;
    Owned<cl_command_queue> queue_;
    Owned<cl_kernel> kernel_;
    std::uint32_t value_ = 0;
};

/// Page-locked host memory, the way that OpenCL offers it.
class Pinned {
public:
    explicit Pinned(const Producer& producer)
        : queue_(producer.queue()),
          buffer_(producer.allocate(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)) {
        cl_int status = CL_SUCCESS;
        data_ = CL(clEnqueueMapBuffer)(queue_, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                       0, frame_bytes, 0, nullptr, nullptr, &status);
        check(status);
    }
    ~Pinned() { CL(clEnqueueUnmapMemObject)(queue_, buffer_.get(), data_, 0, nullptr, nullptr); }
    Pinned(const Pinned&) = delete;
    Pinned& operator=(const Pinned&) = delete;

    [[nodiscard]] void* data() const { return data_; }

private:
    cl_command_queue queue_;
    Owned<cl_mem> buffer_;
    void* data_ = nullptr;
};

/// The group's context frees it.
GLuint new_buffer(std::int64_t bytes, GLenum usage = GL_DYNAMIC_COPY) {
    GLuint name = 0;
    glCreateBuffers(1, &name);
    glNamedBufferData(name, bytes, nullptr, usage);
    return name;
}

void frames_to_gl(const lw::gl::Context& context, Producer& producer, Report& report) {
    const GLuint seen = new_buffer(4);
    const auto drain = [&] {
        producer.finish();
        glFinish();
    };
    // `frame` has OpenGL `read` the end of what the kernel wrote.
    const auto read = [&](GLuint name) {
        glCopyNamedBufferSubData(name, seen, frame_bytes - 4, 0, 4);
    };
    const auto time = [&](int frames, const auto& frame) {
        const double each = time_per_frame(frames, frame, drain);
        std::uint32_t value = 0;
        glGetNamedBufferSubData(seen, 0, sizeof value, &value);
        if (value != producer.last_value()) {
            throw lw::Error(lw::ErrorKind::graphics, "OpenGL did not get OpenCL's last frame");
        }
        return each;
    };

    const Owned<cl_mem> own = producer.allocate();
    // The usage hint decides where the driver puts a buffer, so each baseline gets the better.
    const std::array targets{new_buffer(frame_bytes), new_buffer(frame_bytes, GL_STREAM_DRAW)};
    const auto best_time = [&](const auto& frame) {
        return std::min(time(2, [&] { frame(targets[0]); }), time(2, [&] { frame(targets[1]); }));
    };
    const auto through = [&](void* host) {
        return best_time([&](GLuint uploaded) {
            producer.write(own.get());
            producer.read_back(own.get(), host);
            glNamedBufferSubData(uploaded, 0, frame_bytes, host);
            read(uploaded);
        });
    };
    // OpenGL's own pinned memory, from which the GPU copies. OpenCL fills it directly, or by way of
    // pinned memory of its own.
    constexpr GLbitfield mapped = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint staging = 0;
    glCreateBuffers(1, &staging);
    glNamedBufferStorage(staging, frame_bytes, nullptr, mapped | GL_CLIENT_STORAGE_BIT);
    void* in_gl = glMapNamedBufferRange(staging, 0, frame_bytes, mapped);
    const auto through_staging = [&](void* host) {
        return best_time([&](GLuint uploaded) {
            producer.write(own.get());
            glFinish();
            producer.read_back(own.get(), host);
            if (host != in_gl) {
                std::memcpy(in_gl, host, frame_bytes);
            }
            glCopyNamedBufferSubData(staging, uploaded, 0, 0, frame_bytes);
            read(uploaded);
        });
    };
    std::vector<std::byte> pageable(frame_bytes);
    const Pinned pinned(producer);
    const std::vector<Baseline> baselines{
        {"read-back and upload", through(pageable.data())},
        {"through pinned memory, the best of three ways",
         std::min(
             {through(pinned.data()), through_staging(pinned.data()), through_staging(in_gl)})}};

    const auto buffer = lw::Buffer::create(context, frame_bytes);
    buffer.prepare(producer.queue());
    const lw::Counters before = lw::counters();
    const auto by_buffer = [&] {
        producer.write(buffer.map(producer.queue(), lw::Access::overwrite).opencl_buffer());
        read(buffer.gl_name());
    };
    const double back_to_back = time(50, by_buffer);
    const double alone = time(1, by_buffer);
    const lw::Counters spent = lw::counters() - before;
    report.facts.emplace_back(
        "OpenCL's buffer",
        fmt::format("{}; {} handoffs, {} host waits, {} bytes through the host",
                    to_string(buffer.route()), spent.handoffs, spent.host_waits, spent.host_bytes));

    auto ring = lw::Ring::create(context, frame_bytes);
    const double by_ring = time(50, [&] {
        producer.write(ring.acquire(producer.queue()).opencl_buffer());
        read(ring.take_next().gl_name());
    });
    const Target tenfold{.most_ratio = 0.1};
    report.rows.push_back({"a 4096² RGBA8 frame from OpenCL", back_to_back, baselines, tenfold});
    report.rows.push_back({"one such frame alone", alone, baselines, tenfold});
    report.rows.push_back({"the same through a ring", by_ring, baselines, tenfold});
}

void field_to_frame(Producer& producer, Report& report) {
    const Owned<cl_mem> field = producer.allocate();
    producer.write(field.get());
    const lw::opencl::ArrayView array{
        field.get(), lw::DType::uint32, {side, side}, {}, producer.queue()};
    const lw::opencl::Bridge bridge;
    const auto time = [&](int runs, const auto& fetch) {
        lw::Figure figure({.size = lw::Size{1024, 1024}, .bare = true});
        auto image = figure.image(fetch(), {.copy = false});
        return median_time(runs, [&] {
            producer.write(field.get());
            image.update(fetch());
            const lw::Array frame = figure.render();
            lw::order_after(frame, lw::Stream::cpu());
        });
    };
    std::vector<std::byte> host(frame_bytes);
    const double read_back = time(8, [&] {
        producer.read_back(field.get(), host.data());
        return lw::ArrayView{host.data(), array.dtype, array.shape};
    });
    lw::opencl::Fetched fetched;  // The figure borrows it.
    const double ours = time(40, [&] { return (fetched = bridge.fetch(array)).view; });
    report.facts.emplace_back("OpenCL's bridge", bridge.route_report().reason);
    report.rows.push_back({"a 4096² OpenCL field to a 1024² frame",
                           ours,
                           {{"read-back, drawn on the CPU", read_back}}});
}

}  // namespace

void opencl(const Settings& /*settings*/, Report& report) {
    const auto [device, index] = first_gpu();
    Producer producer(device);
    report.facts.emplace_back("opencl", lw::device_name(lw::Device::opencl(index)));
    field_to_frame(producer, report);
    const auto context = lw::gl::Context::headless(lw::Device::opencl(index));
    const lw::gl::CurrentScope scope(context);
    frames_to_gl(context, producer, report);
}

}  // namespace bench
