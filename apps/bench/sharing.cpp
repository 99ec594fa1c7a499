// lightwell::share beside the same work written with CUDA's own interop calls.

#include <epoxy/gl.h>

#include <cuda_gl_interop.h>

#include <array>
#include <chrono>
#include <future>
#include <memory>

#include <fmt/core.h>

#include <lightwell/share.hpp>
#include <lightwell/view/texture_sink.hpp>

#include "gl_timing.hpp"
#include "groups.hpp"

namespace bench {
namespace {

namespace lw = lightwell;

constexpr int frames = 100;
constexpr std::int64_t buffer_bytes = 1 << 20;

// The group's context frees all GL objects when it goes.

GLuint new_buffer(std::int64_t bytes) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    glBufferData(GL_COPY_WRITE_BUFFER, bytes, nullptr, GL_DYNAMIC_DRAW);
    return name;
}

GLuint new_texture(int width, int height, GLenum format = GL_RGBA8) {
    GLuint name = 0;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return name;
}

/// Buffers that are registered by hand.
class RawBuffers {
public:
    RawBuffers(int count, std::int64_t bytes) : resources_(count) {
        for (cudaGraphicsResource_t& resource : resources_) {
            names.push_back(new_buffer(bytes));
            check(cudaGraphicsGLRegisterBuffer(&resource, names.back(),
                                               cudaGraphicsRegisterFlagsWriteDiscard));
        }
    }

    ~RawBuffers() {
        for (cudaGraphicsResource_t resource : resources_) {
            (void)cudaGraphicsUnregisterResource(resource);
        }
    }

    RawBuffers(const RawBuffers&) = delete;
    RawBuffers& operator=(const RawBuffers&) = delete;

    /// Maps `count` of them in one call, for `write(pointer)`.
    template <class Write>
    void fill(int first, int count, const Write& write) {
        check(cudaGraphicsMapResources(count, &resources_[first]));
        for (int index = first; index < first + count; ++index) {
            void* data = nullptr;
            std::size_t bytes = 0;
            check(cudaGraphicsResourceGetMappedPointer(&data, &bytes, resources_[index]));
            write(data);
        }
        check(cudaGraphicsUnmapResources(count, &resources_[first]));
    }

    std::vector<GLuint> names;

private:
    std::vector<cudaGraphicsResource_t> resources_;
};

/// Almost no work, but enough that the GPU must switch to CUDA.
void touch(void* data) {
    check(cudaMemsetAsync(data, 1, 256));
}

struct HandoffTimes {
    double frame = 0;
    double host = 0;  ///< Within `write` alone, starting with an idle GPU.
};

/// CUDA does `write`, and OpenGL reads a little of each buffer.
template <class Write>
HandoffTimes handoff_times(const std::vector<GLuint>& buffers, const Write& write) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, new_buffer(256));
    const auto read = [&] {
        for (const GLuint name : buffers) {
            glBindBuffer(GL_COPY_READ_BUFFER, name);
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, 256);
        }
    };
    const auto frame = [&] {
        write();
        read();
    };
    const double back_to_back = time_per_frame(frames, frame, drain_both);
    std::vector<double> host(frames / 2);
    for (double& time : host) {
        read();
        const auto start = std::chrono::steady_clock::now();
        write();
        time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                   .count();
        drain_both();
    }
    std::ranges::sort(host);
    return {back_to_back, host[host.size() / 2]};
}

void one_buffer(const lw::gl::Context& context, Report& report) {
    RawBuffers raw(1, buffer_bytes);
    const HandoffTimes by_hand = handoff_times(raw.names, [&] { raw.fill(0, 1, touch); });

    const auto buffer = lw::Buffer::adopt(context, new_buffer(buffer_bytes));
    buffer.prepare(lw::Stream::cuda());
    const lw::Counters before = lw::counters();
    const HandoffTimes ours = handoff_times({buffer.gl_name()}, [&] {
        touch(buffer.map(lw::Stream::cuda(), lw::Access::overwrite).data());
    });
    const lw::Counters spent = lw::counters() - before;
    report.facts.emplace_back(
        "one buffer",
        fmt::format("{}; {} handoffs, {} host waits, {} bytes through the host",
                    to_string(buffer.route()), spent.handoffs, spent.host_waits, spent.host_bytes));
    report.rows.push_back({"map and unmap one buffer",
                           ours.frame,
                           {{"raw CUDA", by_hand.frame}},
                           {.most_ratio = 1.05}});
    // A host that waited would spend the whole handoff, which is over 300 µs.
    report.rows.push_back(
        {"the host's part of that", ours.host, {{"raw CUDA", by_hand.host}}, {.most_time = 100}});
}

void many_buffers(const lw::gl::Context& context, Report& report) {
    constexpr int count = 16;
    RawBuffers raw(count, buffer_bytes);
    const HandoffTimes one_by_one = handoff_times(raw.names, [&] {
        for (int index = 0; index < count; ++index) {
            raw.fill(index, 1, touch);
        }
    });
    const HandoffTimes together = handoff_times(raw.names, [&] { raw.fill(0, count, touch); });

    lw::Batch batch;
    std::vector<GLuint> names(count);
    for (GLuint& name : names) {
        name = new_buffer(buffer_bytes);
        batch.add(lw::Buffer::adopt(context, name), lw::Access::overwrite);
    }
    const HandoffTimes ours = handoff_times(names, [&] {
        const lw::BatchMapping mapping = batch.map(lw::Stream::cuda());
        for (int index = 0; index < count; ++index) {
            touch(mapping.buffer(index).data());
        }
    });
    report.rows.push_back(
        {"16 buffers a frame, as a batch",
         ours.frame,
         {{"raw CUDA, one by one", one_by_one.frame}, {"raw CUDA, in one call", together.frame}},
         {.most_ratio = 1 / 10.0}});
}

/// Numbered frames through a ring of three. OpenGL copies each number into a log.
class RingTraffic {
public:
    /// Enough that starting a thread does not count.
    static constexpr int count = 1000;

    explicit RingTraffic(const lw::gl::Context& context)
        : ring_(lw::Ring::create(context, buffer_bytes)) {
        new_buffer(count);  // It stays bound, as the log.
    }

    void produce(int index) {
        const lw::Mapping mapping = ring_.acquire(lw::Stream::cuda());
        check(cudaMemsetAsync(mapping.data(), mark_of(index), 256));
    }

    void consume(int index) {
        const lw::RingFrame frame = ring_.take_next();
        glBindBuffer(GL_COPY_READ_BUFFER, frame.gl_name());
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, index, 1);
    }

    void on_one_thread() {
        for (int index = 0; index < count; ++index) {
            produce(index);
            consume(index);
        }
    }

    void on_two_threads() {
        const auto require = [](bool has_come) {
            if (!has_come) {
                throw std::runtime_error("a ring between two threads has stalled");
            }
        };
        constexpr std::chrono::seconds patience{10};
        std::future<void> producer = std::async(std::launch::async, [&] {
            for (int index = 0; index < count; ++index) {
                require(ring_.wait_for_slot(patience));
                produce(index);
            }
        });
        int index = 0;
        for (; index < count && ring_.wait_for_frame(patience); ++index) {
            consume(index);
        }
        producer.get();
        require(index == count);
    }

    /// The time a frame. Throws if OpenGL saw a wrong one.
    double time(void (RingTraffic::*pass)()) {
        const double all = median_time(3, [&] {
            (this->*pass)();
            drain_both();
        });
        std::array<std::uint8_t, count> seen{};
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, 0, count, seen.data());
        for (int index = 0; index < count; ++index) {
            if (seen.at(index) != mark_of(index)) {
                throw std::runtime_error(fmt::format("a ring's frame {} was stale", index));
            }
        }
        return all / count;
    }

    [[nodiscard]] lw::Route route() const { return ring_.route(); }

private:
    static int mark_of(int index) { return 1 + index % 251; }

    lw::Ring ring_;
};

void rings(const lw::gl::Context& context, Report& report) {
    RawBuffers raw(1, buffer_bytes);
    const double by_hand = handoff_times(raw.names, [&] { raw.fill(0, 1, touch); }).frame;
    const double alone = RingTraffic(context).time(&RingTraffic::on_one_thread);
    RingTraffic traffic(context);
    traffic.on_two_threads();
    const lw::Counters before = lw::counters();
    const double threaded = traffic.time(&RingTraffic::on_two_threads);
    const lw::Counters spent = lw::counters() - before;
    report.facts.emplace_back(
        "a ring filled from another thread",
        fmt::format("{}; {} handoffs, {} bytes copied, {} allocations", to_string(traffic.route()),
                    spent.handoffs, spent.copied_bytes, spent.allocations));
    report.rows.push_back(
        {"a ring of 3 on one thread", alone, {{"raw CUDA, one buffer", by_hand}}});
    report.rows.push_back({"a ring filled from another thread",
                           threaded,
                           {{"the ring on one thread", alone}, {"raw CUDA, one buffer", by_hand}},
                           {.most_ratio = 1.05}});
}

/// `fill` fills the texture, and OpenGL reads one texel of it.
template <class Fill>
double texture_time(GLuint texture, int batch, const Fill& fill, GLenum format = GL_RGBA8) {
    const GLuint texel = new_texture(1, 1, format);
    glBindTexture(GL_TEXTURE_2D, texture);
    const auto frame = [&] {
        fill();
        glCopyImageSubData(texture, GL_TEXTURE_2D, 0, 0, 0, 0, texel, GL_TEXTURE_2D, 0, 0, 0, 0, 1,
                           1, 1);
    };
    return time_per_frame(batch, frame, drain_both);
}

void camera_frame(const lw::gl::Context& context, Report& report) {
    constexpr int width = 3840;
    constexpr int height = 2160;
    constexpr std::int64_t row = std::int64_t{width} * 3;
    constexpr std::int64_t pitch = 11776;  // As from cudaMallocPitch.
    const lw::Array memory = random_array(lw::DType::uint8, {height, pitch});
    const auto copy_to = [&](void* packed) {
        check(cudaMemcpy2DAsync(packed, row, memory.data(), pitch, row, height, cudaMemcpyDefault));
    };
    const auto upload = [](const void* packed) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_BGR, GL_UNSIGNED_BYTE, packed);
    };
    const auto bound_pixels = [] {
        std::vector<std::uint32_t> pixels(std::size_t{width} * height);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
        return pixels;
    };

    std::vector<std::uint8_t> pageable(row * height);
    const double through_host = texture_time(new_texture(width, height), 4, [&] {
        copy_to(pageable.data());  // To pageable memory, it returns when the copy is done.
        upload(pageable.data());
    });
    const auto expected = bound_pixels();

    RawBuffers raw(1, row * height);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, raw.names[0]);
    const double through_buffer = texture_time(new_texture(width, height), 20, [&] {
        raw.fill(0, 1, copy_to);
        upload(nullptr);
    });
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    const bool baselines_agree = bound_pixels() == expected;

    const auto texture = lw::Texture::adopt(context, new_texture(width, height));
    const lw::ArrayView frame{
        memory.data(), lw::DType::uint8, {height, width, 3}, {pitch, 3, 1}, memory.stream()};
    const double ours = texture_time(
        texture.gl_name(), 20, [&] { texture.write(frame, {.order = lw::ChannelOrder::bgr}); });
    if (!baselines_agree || bound_pixels() != expected) {
        throw std::runtime_error("the three ways to upload a camera frame give different pictures");
    }
    const std::string work = "pitched 3840x2160 BGR8 frame into an RGBA8 texture";
    report.rows.push_back(
        {work, ours, {{"through pageable CPU memory", through_host}}, {.most_ratio = 1 / 15.0}});
    report.rows.push_back({"the same frame",
                           ours,
                           {{"cudaMemcpy2D to a pixel buffer, and an upload", through_buffer}},
                           {.most_ratio = 1}});
}

void figure_into_texture(Report& report) {
    lw::Figure figure;
    const lw::Array field = random_array(lw::DType::float32, {1024, 1024});
    figure.image(field, {.copy = false});
    for (const GLenum format : {GL_RGBA8, GL_RGBA16F}) {
        const GLuint texture = new_texture(1920, 1080, format);
        lw::TextureSink sink(figure, texture);
        report.rows.push_back({fmt::format("a figure of a 1024² field into a 1920x1080 {} texture",
                                           format == GL_RGBA8 ? "RGBA8" : "RGBA16F"),
                               texture_time(
                                   texture, frames / 2, [&] { sink.draw(); }, format)});
    }
}

}  // namespace

void sharing(const Settings& /*settings*/, Report& report) {
    const auto context = context_on(lw::Device::cuda());
    const lw::gl::CurrentScope scope(context);
    one_buffer(context, report);
    many_buffers(context, report);
    rings(context, report);
    camera_frame(context, report);
    figure_into_texture(report);
    if (glGetError() != GL_NO_ERROR) {
        throw std::runtime_error("OpenGL reported an error in the share group");
    }
}

}  // namespace bench
