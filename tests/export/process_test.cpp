// Exports and rings, with a real second process.

#include <sys/resource.h>
#include <sys/stat.h>

#include <fstream>
#include <random>
#include <thread>

#include "export/fixture.hpp"
#include "share/process/protocol.hpp"
#include "share/process/socket.hpp"

namespace lightwell::test {
namespace {

using namespace std::chrono_literals;
namespace protocol = share::protocol;
using Receipt = share::Connection::Receipt;

constexpr std::int64_t frame_bytes = 40'003;
/// Long enough for a loaded machine; no test that passes waits it out.
constexpr auto patience = 60s;

void wait_until_readable(pollfd wanted) {
    share::poll_until({&wanted, 1}, share::deadline_after(patience));
}

template <class Condition>
bool comes_true(const Condition& condition) {
    const auto deadline = share::deadline_after(patience);
    while (!condition() && share::Clock::now() < deadline) {
        std::this_thread::sleep_for(1ms);
    }
    return condition();
}

class Processes : public ExportTest {
public:
    [[nodiscard]] Peer sender(Device where, std::uint64_t count) const {
        return Peer({"send", socket, where == Device::cpu() ? "cpu" : "cuda",
                     std::to_string(frame_bytes), std::to_string(count)});
    }

    [[nodiscard]] RingSender listen(int slots = 3) const {
        return RingSender::listen(socket, frame_bytes, device(), slots);
    }

    [[nodiscard]] RingReceiver connect() const {
        return RingReceiver::connect(context, socket, {.timeout = patience});
    }

    /// Sends the frame that has this number.
    void send(const RingSender& ring, std::uint64_t number) const {
        OutgoingFrame frame = ring.acquire(stream(), patience);
        ASSERT_TRUE(frame);
        core::upload(core::Queue::on(device()), frame.data(),
                     pattern(frame_bytes, number % ring_period).data(), frame_bytes);
        EXPECT_EQ(frame.send(), number);
    }

    [[nodiscard]] static bool is_whole(const ReceivedFrame& frame) {
        return gl_get(frame.gl_name, frame.size) ==
               pattern(frame_bytes, frame.number % ring_period);
    }

    void expect_every_frame(Device where, Route route) const {
        constexpr std::uint64_t count = 200;
        Peer peer = sender(where, count);
        const RingReceiver ring = connect();
        EXPECT_EQ(ring.route(), route);
        const Counters before = counters();
        for (std::uint64_t number = 0; number < count; ++number) {
            const auto frame = ring.take_next(patience);
            ASSERT_TRUE(frame) << number;
            ASSERT_EQ(frame->number, number);
            ASSERT_EQ(frame->shape, Dims(number, frame_bytes));
            ASSERT_TRUE(is_whole(*frame)) << number;
        }
        EXPECT_EQ((counters() - before).host_bytes,
                  route == Route::staged ? count * frame_bytes : 0);
        EXPECT_FALSE(ring.take_next(patience));
        EXPECT_FALSE(ring.is_connected());
        EXPECT_TRUE(peer.succeeds());
        EXPECT_FALSE(std::filesystem::exists(socket));
    }

    const SocketFolder folder;
    const std::string socket = folder.socket();
};

TEST_F(Processes, AnExportCarriesNumberedFramesBothWays) {
    Objects objects;
    const auto created = Buffer::create(context, frame_bytes);
    const share::Listener listener(socket);
    for (const auto& [buffer, importer] : {std::pair(created.gl_name(), "memory"),
                                           {created.gl_name(), "gl"},
                                           {objects.buffer(Bytes(frame_bytes)), "memory"}}) {
        const auto exported = Export::of(context, GL_ARRAY_BUFFER, buffer, {.allow_shadow = true});
        SCOPED_TRACE(fmt::format("{} into {}", exported.is_shadow() ? "shadow" : "own", importer));
        Peer peer({"answer", socket, importer});
        wait_until_readable(listener.readable());
        share::Connection other = listener.accept();
        ASSERT_TRUE(other.send(exported.layout(), std::array{exported.descriptor()}));
        for (std::uint64_t number = 0; number < 40; ++number) {
            gl_put(buffer, pattern(frame_bytes, number));
            const Fence fence = exported.flush({FlushDirection::to_importer, number % 2 == 0});
            other.send(Turn{number, fence.kind}, {&fence.descriptor, fence.descriptor ? 1U : 0U});
            bool peer_saw_it = false;
            wait_until_readable(other.readable());
            ASSERT_EQ(other.receive(peer_saw_it), Receipt::packet);
            ASSERT_TRUE(peer_saw_it) << number;
            exported.flush({FlushDirection::to_gl});
            ASSERT_EQ(gl_get(buffer, frame_bytes), pattern(frame_bytes, answer_to(number)));
        }
        other = {};
        EXPECT_TRUE(peer.succeeds());
    }
}

TEST_F(Processes, ARingCarriesEveryFrameInPlace) {
    expect_every_frame(device(), on_nvidia() ? Route::imported : Route::host_mapped);
}

TEST_F(Processes, ARingStagesWhatOpenGLCannotAddress) {
    const Variable disabled("LIGHTWELL_DISABLE", "pinned_memory,import");
    expect_every_frame(Device::cpu(), Route::staged);
    if (on_nvidia()) {
        expect_every_frame(device(), Route::staged);
    }
    EXPECT_LE(warnings->messages().size(), 1U);
    warnings.emplace();
    const RingSender ring = listen();
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "strict mode", [&] {
        (void)RingReceiver::connect(context, socket, {.strict = true});
    }));
}

TEST_F(Processes, TheViewerOutlivesKilledSenders) {
    std::mt19937 random(1);
    for (int round = 0; round < 4; ++round) {
        // From the second on, it finds the socket that the last one left behind.
        Peer peer = sender(device(), 1'000'000'000);
        const RingReceiver ring = connect();
        std::optional<ReceivedFrame> last = ring.take_latest(patience);
        const std::jthread killer([&peer, delay = random() % 20'000 * 1us] {
            std::this_thread::sleep_for(delay);
            peer.signal(SIGKILL);
        });
        while (const auto frame = ring.take_latest(patience)) {
            ASSERT_TRUE(is_whole(*frame));
            last = frame;
        }
        EXPECT_FALSE(ring.is_connected());
        ASSERT_TRUE(last && is_whole(*last));
    }
}

TEST_F(Processes, TheSenderOutlivesKilledViewers) {
    std::mt19937 random(2);
    const RingSender ring = listen();
    std::uint64_t number = 0;
    for (int round = 0; round < 4; ++round) {
        const Peer peer({"view", socket});
        ASSERT_TRUE(comes_true([&] { return ring.has_viewer(); }));
        // In the first round it dies while it imports.
        for (auto count = round == 0 ? 0 : 5 + random() % 30; count > 0; --count) {
            send(ring, number++);
        }
        peer.signal(SIGKILL);
        for (int count = 0; count < 10; ++count) {
            send(ring, number++);
        }
        ASSERT_TRUE(comes_true([&] { return !ring.has_viewer(); }));
    }
    core::Queue::on(device()).synchronize();
    const RingReceiver viewer = connect();
    std::optional<ReceivedFrame> frame;
    do {
        frame = viewer.take_latest(patience);
        ASSERT_TRUE(frame && is_whole(*frame));
    } while (frame->number + 1 < number);
}

TEST_F(Processes, AViewerThatStallsNeverHoldsTheSenderUp) {
    const RingSender ring = listen(4);
    const RingReceiver viewer = connect();
    EXPECT_FALSE(viewer.take_next(1ms));
    (void)ring.acquire(stream());
    for (std::uint64_t number = 0; number < 4; ++number) {
        send(ring, number);
    }
    EXPECT_FALSE(ring.acquire(stream(), 20ms));
    std::optional<ReceivedFrame> frame = viewer.take_next(patience);
    EXPECT_EQ(frame.value().number, 0U);
    while (frame.value().number < 3) {
        frame = viewer.take_latest(patience);
    }
    // The frame on show stays as it is, while the other slots are written.
    ASSERT_TRUE(comes_true([&] { return !viewer.take_next() && ring.acquire(stream()); }));
    send(ring, 4);
    EXPECT_TRUE(is_whole(*frame));
    EXPECT_THROW((void)OutgoingFrame().data(), RuleError);
}

TEST_F(Processes, OnlyThisUserCanOpenTheSocket) {
    const mode_t mask = umask(0);
    const RingSender ring = listen();
    umask(mask);
    using std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(socket).permissions(),
              perms::owner_read | perms::owner_write);
}

TEST_F(Processes, AnotherUserGetsNothingEvenFromAnOpenSocket) {
    if (geteuid() != 0) {
        GTEST_SKIP() << "only root can run a process as another user";
    }
    const RingSender ring = listen();
    ASSERT_EQ(chmod(socket.c_str(), 0666), 0);
    ASSERT_EQ(chmod(std::filesystem::path(socket).parent_path().c_str(), 0755), 0);
    EXPECT_TRUE(Peer({"stranger", socket}).succeeds());
}

TEST_F(Processes, SaysWhyItCannotListenOrConnect) {
    const auto connect_now = [&] { (void)RingReceiver::connect(context, socket); };
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "no sender listens", connect_now));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "2 to 16 slots", [&] { (void)listen(1); }));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "1 to 107 bytes", [&] {
        (void)RingSender::listen(socket + std::string(100, 'x'), 1, device());
    }));
    {
        const RingSender ring = listen();
        const RingReceiver first = connect();
        EXPECT_TRUE(fails_with(ErrorKind::unavailable, "another viewer", connect_now));
        EXPECT_TRUE(fails_with(ErrorKind::io, "another process listens", [&] { (void)listen(); }));
        send(ring, 0);
        EXPECT_TRUE(first.take_next(patience));
    }
    std::ofstream(socket) << "notes";
    EXPECT_TRUE(fails_with(ErrorKind::io, "no socket", [&] { (void)listen(); }));
    EXPECT_EQ(std::filesystem::file_size(socket), 5U);
}

TEST_F(Processes, ASendersWrongWordsAreRefused) {
    const share::Listener listener(socket);
    const std::array files{memfd_of(Bytes(4096)), memfd_of(Bytes(4096))};
    const protocol::Welcome good{.slots = 2, .kind = 3, .allocation_size = 4096, .frame_size = 99};
    const auto greet = [&](protocol::Welcome welcome, protocol::FrameReady frame = {}) {
        return std::jthread([&, welcome, frame] {
            wait_until_readable(listener.readable());
            const share::Connection viewer = listener.accept();
            viewer.send(welcome, files);
            viewer.send(frame);
        });
    };
    const std::int64_t before = open_descriptors();
    using Change = void (*)(protocol::Welcome&);
    for (const Change change : std::initializer_list<Change>{
             [](protocol::Welcome& welcome) { welcome.frame_size = 4096; },
             [](protocol::Welcome& welcome) { welcome.allocation_size = 8192; },
             [](protocol::Welcome& welcome) { welcome.slots = 3; },
             [](protocol::Welcome& welcome) { welcome.kind = 9; },
             [](protocol::Welcome& welcome) { welcome.greeting.back() = '9'; }}) {
        protocol::Welcome welcome = good;
        change(welcome);
        const std::jthread other = greet(welcome);
        EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "", [&] { (void)connect(); }));
    }
    for (const protocol::FrameReady& frame : {protocol::FrameReady{.slot = 2}, {.rank = 9}}) {
        const std::jthread other = greet(good, frame);
        EXPECT_FALSE(connect().take_next(patience));
        EXPECT_NE(warnings->messages().back().find("cannot be"), std::string::npos);
    }
    warnings.emplace();
    EXPECT_EQ(open_descriptors(), before);
}

TEST_F(Processes, AViewerThatFreesWhatItLacksIsDropped) {
    const RingSender ring = listen();
    const auto viewer = share::Connection::to(socket);
    ASSERT_TRUE(comes_true([&] { return ring.has_viewer(); }));
    viewer.send(protocol::SlotFree{77});
    EXPECT_TRUE(comes_true([&] { return !ring.has_viewer(); }));
}

TEST_F(Processes, AViewerOutOfDescriptorsSaysSo) {
    const RingSender ring = listen(protocol::most_slots);
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
    rlimit low = usual;
    for (std::array<FileDescriptor, 8> left; FileDescriptor & each : left) {
        each = FileDescriptor(dup(STDERR_FILENO));
        low.rlim_cur = each.get() + 1;
    }
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &low), 0);
    EXPECT_TRUE(fails_with(ErrorKind::io, "Too many open files", [&] { (void)connect(); }));
    ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
    EXPECT_TRUE(connect().is_connected());
}

TEST_F(Processes, ARingLeaksNoDescriptor) {
    const auto round = [&] {
        const RingSender ring = listen();
        const RingReceiver viewer = connect();
        send(ring, 0);
        EXPECT_TRUE(viewer.take_next(patience));
    };
    round();
    const std::int64_t before = open_descriptors();
    round();
    round();
    EXPECT_EQ(open_descriptors(), before);
}

}  // namespace
}  // namespace lightwell::test
