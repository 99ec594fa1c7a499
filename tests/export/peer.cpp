// The other process of the export tests. It exits with 0 only if all that it saw was right.
//   answer SOCKET memory|gl           imports an export, checks each frame and writes an answer
//   send SOCKET cpu|cuda BYTES COUNT  sends a ring's frames, every one of them to a viewer
//   view SOCKET                       takes a ring's frames until the sender goes
//   stranger SOCKET                   becomes another user, whom both ends must refuse

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <thread>

#include <lightwell/core/error.hpp>
#include <lightwell/share/process.hpp>

#include "pattern.hpp"
#include "share/process/socket.hpp"

namespace lightwell::test {
namespace {

using namespace std::chrono_literals;

template <class Packet>
bool receive(const share::Connection& parent, Packet& packet, std::vector<FileDescriptor>& files) {
    std::array wanted{parent.readable()};
    share::poll_until(wanted, share::deadline_after(60s));
    files.clear();
    return parent.receive(packet, &files) == share::Connection::Receipt::packet;
}

bool answer(const std::string& socket, bool in_gl) {
    const auto parent = share::Connection::to(socket);
    MemoryLayout layout;
    std::vector<FileDescriptor> files;
    if (!receive(parent, layout, files)) {
        return false;
    }
    std::optional<gl::CurrentScope> scope;
    std::optional<ImportedObject> object;
    std::optional<ImportedMemory> memory;
    const Stream stream = stream_for(layout.kind);
    if (in_gl) {
        scope.emplace(gl::Context::headless(Device::best()));
        object = ImportedObject::open(gl::Context::current(), files.at(0).get(), layout);
    } else {
        memory = ImportedMemory::open(files.at(0).get(), layout, stream);
    }
    for (Turn turn; receive(parent, turn, files);) {
        const Fence fence{turn.fence, files.empty() ? FileDescriptor() : std::move(files[0])};
        in_gl ? object->wait(fence) : memory->wait(fence, stream);
        const Bytes seen =
            in_gl ? gl_get(object->gl_name(), layout.size, layout.offset) : get(*memory);
        const Bytes reply = pattern(layout.size, answer_to(turn.number));
        if (in_gl) {
            gl_put(object->gl_name(), reply, layout.offset);
            glFinish();
        } else {
            put(*memory, reply);
        }
        parent.send(seen == pattern(layout.size, turn.number));
    }
    return true;
}

bool send(const std::string& socket, Device device, std::int64_t bytes, std::uint64_t count) {
    const core::OwnedQueue own(core::Queue::on(device));
    const core::Queue& queue = own.get();
    const core::Memory patterns(queue, bytes * ring_period);
    for (std::uint64_t seed = 0; seed < ring_period; ++seed) {
        core::upload(queue, patterns.data() + seed * bytes, pattern(bytes, seed).data(), bytes);
    }
    const core::Memory ballast(queue, queue.is_cuda() ? std::int64_t{1} << 31 : 1);
    const auto ring = RingSender::listen(socket, bytes, device);
    for (int tries = 0; !ring.has_viewer() && tries < 60'000; ++tries) {
        std::this_thread::sleep_for(1ms);
    }
    for (std::uint64_t number = 0; number < count; ++number) {
        OutgoingFrame frame = ring.acquire(queue.stream(), 60s);
        // On a GPU, a frame that was announced too early would be seen as zeros.
        core::fill_zero(queue, frame.data(), bytes);
        core::fill_zero(queue, ballast.data(), ballast.size());
        core::copy(queue, frame.data(), patterns.data() + number % ring_period * bytes, bytes);
        frame.send({number, bytes});
    }
    return true;
}

bool view(const std::string& socket) {
    const auto context = gl::Context::headless(Device::best());
    const gl::CurrentScope scope(context);
    const auto ring = RingReceiver::connect(context, socket, {.timeout = 60s});
    while (const auto frame = ring.take_next(60s)) {
        (void)gl_get(frame->gl_name, frame->size);
    }
    return !ring.is_connected();
}

bool is_refused_as_stranger(const std::string& path) {
    constexpr uid_t nobody = 65534;
    if (setuid(nobody) != 0) {
        return false;
    }
    sockaddr_un address{AF_UNIX, {}};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    const FileDescriptor plain(socket(AF_UNIX, SOCK_SEQPACKET, 0));
    char byte = 0;
    if (connect(plain.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
        recv(plain.get(), &byte, 1, 0) > 0) {
        return false;
    }
    try {
        (void)share::Connection::to(path);
    } catch (const Error& error) {
        return std::string_view(error.what()).ends_with("another user listens there");
    }
    return false;
}

}  // namespace
}  // namespace lightwell::test

int main(int argc, char** argv) try {
    using namespace lightwell;
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.at(0) == "answer") {
        return test::answer(words.at(1), words.at(2) == "gl") ? 0 : 1;
    }
    if (words.at(0) == "send") {
        const Device device = words.at(2) == "cpu" ? Device::cpu() : Device::cuda();
        return test::send(words.at(1), device, std::stol(words.at(3)), std::stoul(words.at(4))) ? 0
                                                                                                : 1;
    }
    if (words.at(0) == "stranger") {
        // LeakSanitizer cannot inspect a process that has changed its user.
        _exit(test::is_refused_as_stranger(words.at(1)) ? 0 : 1);
    }
    return test::view(words.at(1)) ? 0 : 1;
} catch (const std::exception& error) {
    (void)std::fprintf(stderr, "peer: %s\n", error.what());
    return 1;
}
