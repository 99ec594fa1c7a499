// A frame from a kernel in one process to OpenGL in another: by Lightwell's ring, and through
// shared host memory. The program runs itself a second time as the sender.

#include "processes.hpp"

#include <epoxy/gl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <system_error>

#include <lightwell/share.hpp>

#include "gl_timing.hpp"

namespace bench {
namespace {

namespace lw = lightwell;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int side = 4096;
constexpr std::int64_t frame_bytes = std::int64_t{side} * side * 4;
constexpr int slots = 3;

enum class Method : int { ring, pageable, pinned };

struct Order {
    Method method;
    int slot;
    int is_timed;  ///< Then the sender waits for its kernel, and notes the time.
};

void require(bool holds, const char* action) {
    if (!holds) {
        throw std::system_error(errno, std::generic_category(), action);
    }
}

std::int64_t now() {
    return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

/// Slots in a file that both processes map: pageable ones, and then pinned ones.
class HostSlots {
public:
    explicit HostSlots(int file)
        : data_(static_cast<char*>(
              mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0))) {
        require(data_ != MAP_FAILED, "cannot map shared memory");
        check(cudaHostRegister(at(Method::pinned, 0), size / 2, cudaHostRegisterDefault));
    }
    ~HostSlots() {
        (void)cudaHostUnregister(at(Method::pinned, 0));
        munmap(data_, size);
    }
    HostSlots(const HostSlots&) = delete;
    HostSlots& operator=(const HostSlots&) = delete;

    [[nodiscard]] char* at(Method method, int slot) const {
        return data_ + (method == Method::pinned ? slots + slot : slot) * frame_bytes;
    }

    static constexpr std::int64_t size = 2 * slots * frame_bytes;

private:
    char* data_;
};

/// The second process. Its standard input is a socket for orders, and its output the shared file.
class Sender {
public:
    explicit Sender(int shared_file)
        : folder_((std::filesystem::temp_directory_path() / "lightwell-XXXXXX").string()) {
        require(mkdtemp(folder_.data()) != nullptr, "cannot make a folder");
        std::array<int, 2> ends{};
        require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0,
                "cannot make a socket");
        control_ = lw::FileDescriptor(ends[0]);
        const lw::FileDescriptor theirs(ends[1]);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, shared_file, STDOUT_FILENO);
        std::array<std::string, 3> words{std::filesystem::read_symlink("/proc/self/exe"),
                                         sender_option, socket()};
        std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data()};
        errno = posix_spawn(&child_, arguments[0], &actions, nullptr, arguments.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        require(errno == 0, "cannot start the sender");
    }
    ~Sender() {
        control_ = {};
        waitpid(child_, nullptr, 0);
        rmdir(folder_.c_str());
    }
    Sender(const Sender&) = delete;
    Sender& operator=(const Sender&) = delete;

    [[nodiscard]] std::string socket() const { return folder_ + "/ring"; }

    void order(const Order& order) const {
        require(send(control_.get(), &order, sizeof order, MSG_NOSIGNAL) > 0, "the sender is gone");
    }

    /// Waits until a frame is in host memory. Returns when its kernel had finished.
    [[nodiscard]] std::int64_t wait() const {
        std::int64_t written = 0;
        require(recv(control_.get(), &written, sizeof written, 0) > 0, "the sender is gone");
        return written;
    }

private:
    std::string folder_;
    lw::FileDescriptor control_;
    pid_t child_ = 0;
};

lw::FileDescriptor make_shared_file() {
    lw::FileDescriptor file(memfd_create("frames", MFD_CLOEXEC));
    require(file && ftruncate(file.get(), HostSlots::size) == 0, "cannot make shared memory");
    return file;
}

class Viewer {
public:
    explicit Viewer(const lw::gl::Context& context)
        : ring_(lw::RingReceiver::connect(context, sender_.socket(), {60s, true})),
          mapped_(lw::Buffer::create(context, frame_bytes, {.strict = true})),
          uploaded_(lw::Buffer::create(context, frame_bytes)),
          sample_(lw::Buffer::create(context, 256)) {}

    /// One frame at a time, from the end of its kernel until OpenGL has read its last bytes.
    double latency(Method method) {
        std::vector<double> times;
        for (int run = -5; run < 31; ++run) {
            sender_.order({method, 0, 1});
            const std::int64_t written = receive(method, 0);
            glFinish();
            if (run >= 0) {
                times.push_back(static_cast<double>(now() - written) / 1000);
            }
        }
        std::ranges::sort(times);
        return times[times.size() / 2];
    }

    /// With the sender up to three frames ahead, and its kernel included.
    double back_to_back(Method method, int frames) {
        const auto batch = [&] {
            for (int frame = -slots; frame < frames; ++frame) {
                if (frame >= 0) {
                    receive(method, frame % slots);
                }
                if (frame + slots < frames) {
                    sender_.order({method, (frame + slots) % slots, 0});
                }
            }
            glFinish();
        };
        return median_time(5, batch) / frames;
    }

private:
    /// Gets the frame into a GL buffer, and has OpenGL read from it. Returns when it was written.
    std::int64_t receive(Method method, int slot) {
        std::int64_t written = 0;
        GLuint buffer = 0;
        if (method == Method::ring) {
            const lw::ReceivedFrame frame = ring_.take_next(60s).value();
            written = frame.shape[0];
            buffer = frame.gl_name;
        } else if (method == Method::pageable) {
            written = sender_.wait();
            buffer = uploaded_.gl_name();
            glNamedBufferSubData(buffer, 0, frame_bytes, host_.at(method, slot));
        } else {
            // OpenGL cannot pin memory on this driver, so CUDA uploads it into a mapped buffer.
            written = sender_.wait();
            check(cudaMemcpy(mapped_.map(lw::Stream::cuda(), lw::Access::overwrite).data(),
                             host_.at(method, slot), frame_bytes, cudaMemcpyHostToDevice));
            buffer = mapped_.gl_name();
        }
        glCopyNamedBufferSubData(buffer, sample_.gl_name(), frame_bytes - 256, 0, 256);
        return written;
    }

    lw::FileDescriptor file_ = make_shared_file();
    HostSlots host_{file_.get()};
    Sender sender_{file_.get()};
    lw::RingReceiver ring_;
    lw::Buffer mapped_;
    lw::Buffer uploaded_;
    lw::Buffer sample_;
};

void shadow_flushes(const lw::gl::Context& context, Report& report) {
    const auto texture = lw::Texture::create(context, {.width = side, .height = side});
    texture.write(random_array(lw::DType::uint8, {side, side, 4}));
    const auto exported = lw::Export::of(texture, {.allow_shadow = true});
    const auto time = [&](lw::FlushDirection direction) {
        return median_time(20, [&] { exported.flush({direction}); });
    };
    report.rows.push_back(
        {"flush of a 4096² RGBA8 texture into its shadow", time(lw::FlushDirection::to_importer)});
    report.rows.push_back({"the same back to the texture", time(lw::FlushDirection::to_gl)});
}

}  // namespace

void send_frames(const std::string& socket) {
    const HostSlots host(STDOUT_FILENO);
    const lw::Array field = random_array(lw::DType::float32, {side, side});
    const lw::Array table = random_array(lw::DType::uint8, {256, 4});
    const lw::Array pixels(lw::DType::uint8, {frame_bytes}, lw::Device::cuda());
    const auto ring = lw::RingSender::listen(socket, frame_bytes, lw::Device::cuda(), slots);
    for (Order order{}; recv(STDIN_FILENO, &order, sizeof order, 0) > 0;) {
        const auto write = [&](void* place) {
            colorize(field, table, place);
            check(order.is_timed != 0 ? cudaDeviceSynchronize() : cudaSuccess);
            return now();
        };
        if (order.method == Method::ring) {
            lw::OutgoingFrame frame = ring.acquire(lw::Stream::cuda(), 60s);
            const std::int64_t written = write(frame.data());
            frame.send({written});
        } else {
            const std::int64_t written = write(pixels.data());
            check(cudaMemcpy(host.at(order.method, order.slot), pixels.data(), frame_bytes,
                             cudaMemcpyDeviceToHost));
            require(send(STDIN_FILENO, &written, sizeof written, MSG_NOSIGNAL) > 0,
                    "the viewer is gone");
        }
    }
}

void processes(const Settings& /*settings*/, Report& report) {
    const auto context = context_on(lw::Device::cuda());
    const lw::gl::CurrentScope scope(context);
    Viewer viewer(context);
    report.rows.push_back({"a 4096² RGBA8 frame, from written to readable in another process",
                           viewer.latency(Method::ring),
                           {{"pageable shared memory", viewer.latency(Method::pageable)},
                            {"pinned shared memory", viewer.latency(Method::pinned)}},
                           {.most_ratio = 0.1}});
    report.rows.push_back({"the same back to back, with its kernel",
                           viewer.back_to_back(Method::ring, 100),
                           {{"pageable shared memory", viewer.back_to_back(Method::pageable, 15)},
                            {"pinned shared memory", viewer.back_to_back(Method::pinned, 30)}}});
    shadow_flushes(context, report);
    if (glGetError() != GL_NO_ERROR) {
        throw std::runtime_error("OpenGL reported an error in the processes group");
    }
}

}  // namespace bench
