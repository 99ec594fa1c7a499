#include <deque>
#include <random>

#include "share/contract.hpp"

namespace lightwell::test {
namespace {

class Rings : public ShareTest {
protected:
    Ring make(int slots, bool drops = false) {
        return Ring::create(context, 1001, {slots, drops, options()});
    }

    void publish(Ring& ring) {
        put(ring.acquire(stream(), {ring.size()}), pattern(ring.size(), published_++));
    }

    static testing::AssertionResult holds(const RingFrame& frame, std::uint64_t number) {
        if (!frame || frame.number() != number) {
            return testing::AssertionFailure() << "it is not frame " << number;
        }
        return testing::AssertionResult(frame.shape() == Dims(frame.size()) &&
                                        gl_get(frame.gl_name(), frame.size()) ==
                                            pattern(frame.size(), number));
    }

private:
    std::uint64_t published_ = 0;
};
LIGHTWELL_ON_EACH_OF(all_back_ends, Rings);

TEST_P(Rings, ReadingABufferOrASlotDirectlyGivesTheLatestWrite) {
    const auto read = [](GLuint name) {
        Bytes bytes(1001);
        glGetNamedBufferSubData(name, 0, 1001, bytes.data());
        return bytes;
    };
    Ring ring = make(2);
    Buffer buffer = Buffer::create(context, 1001, options());
    for (int number = 0; number < 8; ++number) {
        publish(ring);
        EXPECT_EQ(read(ring.take_next().gl_name()), pattern(1001, number));
        put(buffer.map(stream(), Access::overwrite), pattern(1001, number));
        EXPECT_EQ(read(buffer.gl_name()), pattern(1001, number));
    }
}

TEST_P(Rings, GiveFramesInOrderAndTheLastAgain) {
    Ring ring = make(3);
    EXPECT_FALSE(ring.take_next());
    for (int first = 0; first < 9; first += 3) {
        publish(ring);
        publish(ring);
        publish(ring);
        EXPECT_EQ(ring.waiting_frames(), 3);
        EXPECT_TRUE(breaks(Rule::ring_full, "the ring", [&] { return ring.acquire(stream()); }));
        for (int number = first; number < first + 3; ++number) {
            const RingFrame frame = ring.take_next();
            EXPECT_TRUE(frame.is_new());
            EXPECT_TRUE(holds(frame, number));
        }
        const RingFrame again = ring.take_next();
        EXPECT_FALSE(again.is_new());
        EXPECT_TRUE(holds(again, first + 2));
        EXPECT_EQ(ring.free_slots(), 2);
    }
    EXPECT_EQ(ring.route(), GetParam().route);
    EXPECT_EQ(ring.dropped_frames(), 0U);
}

TEST_P(Rings, DropOldFramesButNeverAHeldOne) {
    Ring ring = make(3, true);
    publish(ring);
    const RingFrame held = ring.take_next();
    for (int count = 0; count < 9; ++count) {
        publish(ring);
    }
    EXPECT_TRUE(holds(ring.take_latest(), 9));
    EXPECT_TRUE(holds(held, 0));
    EXPECT_EQ(ring.dropped_frames(), 8U);
}

TEST_P(Rings, PublishNothingWhenTheProducerThrows) {
    Ring ring = make(2);
    publish(ring);
    EXPECT_TRUE(holds(ring.take_next(), 0));
    const auto fail_half_way = [&] {
        const Mapping mapping = ring.acquire(stream());
        throw std::runtime_error("half a frame");
    };
    EXPECT_THROW(fail_half_way(), std::runtime_error);
    EXPECT_TRUE(holds(ring.take_latest(), 0));
}

TEST_P(Rings, HoldLaterFramesBehindOneBeingWritten) {
    Ring ring = make(3);
    Mapping first = ring.acquire(stream());
    ring.acquire(stream()).unmap();
    EXPECT_FALSE(ring.take_next());
    first.unmap();
    EXPECT_EQ(ring.take_next().number(), 0U);
}

TEST_P(Rings, AllocateNothingOnceSteadyOrForASmallResize) {
    Ring ring = make(2);
    const auto show = [&](std::int64_t size) {
        ring.resize(size);
        for (int count = 0; count < 2; ++count) {
            ring.acquire(stream()).unmap();
            EXPECT_EQ(ring.take_next().size(), size);
        }
    };
    show(1000);
    show(2000);
    const Counters before = counters();
    show(2100);
    show(1500);
    EXPECT_EQ((counters() - before).allocations, 0U);
}

TEST_P(Rings, AllocateOnlyInTheFirstFrameOfASize) {
    Ring ring = make(4);
    for (const std::int64_t size : {1000, 9000, 100}) {
        ring.resize(size);
        ring.acquire(stream()).unmap();
        const Counters before = counters();
        for (int count = 0; count < 9; ++count) {
            EXPECT_EQ(ring.take_next().size(), size);
            ring.acquire(stream()).unmap();
        }
        EXPECT_EQ(ring.take_next().size(), size);
        EXPECT_EQ((counters() - before).allocations, 0U) << size;
    }
}

TEST_P(Rings, KeepHeldAndWaitingFramesThroughAResize) {
    Ring ring = make(4);
    std::uint64_t number = 0;
    for (const std::int64_t size : {9000, 100, 1000}) {
        publish(ring);
        const RingFrame held = ring.take_next();
        publish(ring);
        ring.resize(size);
        publish(ring);
        EXPECT_TRUE(holds(held, number++));
        EXPECT_TRUE(holds(ring.take_next(), number++));
        EXPECT_TRUE(holds(ring.take_next(), number++));
    }
}

TEST_P(Rings, MatchAQueueUnderRandomUseAndResizing) {
    for (const int slots : {1, 2, 4}) {
        std::mt19937 random(slots);
        Ring ring = make(slots, true);
        std::deque<std::uint64_t> waiting;
        std::uint64_t next = 0;
        for (int step = 0; step < 150; ++step) {
            const auto choice = random() % 16;
            if (choice == 0) {
                ring.resize(1 + static_cast<std::int64_t>(random() % 20'000));
            } else if (choice < 9) {
                put(ring.acquire(stream(), {ring.size()}), pattern(ring.size(), next));
                waiting.push_back(next++);
                waiting.erase(waiting.begin(),
                              waiting.end() - std::min<long>(slots, std::ssize(waiting)));
            } else if (choice < 14 && !waiting.empty()) {
                ASSERT_TRUE(holds(ring.take_next(), waiting.front()));
                waiting.pop_front();
            } else if (next > 0) {
                ASSERT_TRUE(holds(ring.take_latest(), next - 1));
                waiting.clear();
            }
            ASSERT_EQ(ring.waiting_frames(), std::ssize(waiting));
        }
    }
}

TEST_F(GlTest, BadRingsAreRefused) {
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "1 to 64 slots",
                           [&] { (void)Ring::create(context, 16, {.slots = 0}); }));
    EXPECT_TRUE(breaks(Rule::use_after_unmap, "frame", [] { return RingFrame().gl_name(); }));
}

}  // namespace
}  // namespace lightwell::test
