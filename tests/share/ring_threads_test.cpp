// Rings whose producer has no OpenGL context.

#include <array>
#include <chrono>
#include <cmath>
#include <random>
#include <thread>

#include "gl/binding.hpp"
#include "share/contract.hpp"
#include "share/object/handles.hpp"
#include "share/users_context.hpp"

namespace lightwell::test {
namespace {

using namespace std::chrono_literals;

class RingThreads : public ShareTest {
protected:
    Ring make(int slots, bool drops = false) {
        return Ring::create(context, 1001, {slots, drops, options()});
    }

    void publish(Ring& ring) {
        const Mapping mapping = ring.acquire(stream());
        put(mapping, pattern(mapping.size(), published_++));
    }

    void publish_elsewhere(Ring& ring, int count = 1) {
        start_thread([&] {
            for (int index = 0; index < count; ++index) {
                publish(ring);
            }
        }).get();
    }

    static testing::AssertionResult holds(const RingFrame& frame, std::uint64_t number) {
        if (!frame || frame.number() != number) {
            return testing::AssertionFailure() << "it is not frame " << number;
        }
        return testing::AssertionResult(gl_get(frame.gl_name(), frame.size()) ==
                                        pattern(frame.size(), number))
               << "the contents of frame " << number;
    }

private:
    std::uint64_t published_ = 0;
};
LIGHTWELL_ON_EACH_OF(all_back_ends, RingThreads);

TEST_P(RingThreads, CopyOnlyTheFramesThatComeBeforeTheFirstTakeOfASize) {
    Ring ring = make(3);
    std::uint64_t number = 0;
    for (const std::int64_t size : {1001, 9000}) {
        ring.resize(size);
        const Counters at_first = counters();
        publish_elsewhere(ring, 2);
        EXPECT_TRUE(holds(ring.take_next(), number++));
        EXPECT_TRUE(holds(ring.take_next(), number++));
        const Counters settled = counters();
        EXPECT_EQ((settled - at_first).copied_bytes, 2 * size);
        for (int count = 0; count < 6; ++count) {
            publish_elsewhere(ring);
            EXPECT_TRUE(holds(ring.take_next(), number++));
        }
        EXPECT_EQ((counters() - settled).copied_bytes, 0U);
        EXPECT_EQ((counters() - settled).handoffs, 6U);
    }
    EXPECT_EQ(ring.route(), GetParam().route);
}

TEST_P(RingThreads, MatchAQueueWhicheverThreadWrites) {
    for (const int slots : {1, 2, 4}) {
        SCOPED_TRACE(slots);
        std::mt19937 random(slots);
        Ring ring = make(slots, true);
        std::uint64_t next = 0;
        std::uint64_t oldest = 0;
        const auto write = [&] {
            const Mapping mapping = ring.acquire(stream());
            put(mapping, pattern(mapping.size(), next++));
            oldest = std::max(oldest + slots, next) - slots;
        };
        for (int step = 0; step < 120; ++step) {
            const auto choice = random() % 24;
            if (choice == 0) {
                ring.resize(1 + static_cast<std::int64_t>(random() % 20'000));
            } else if (choice < 3) {
                write();
            } else if (choice < 13) {
                start_thread(write).get();
            } else if (choice < 21 && oldest < next) {
                ASSERT_TRUE(holds(ring.take_next(), oldest++));
            } else if (next > 0) {
                ASSERT_TRUE(holds(ring.take_latest(), next - 1));
                oldest = next;
            }
            ASSERT_EQ(ring.waiting_frames(), next - oldest);
        }
    }
}

TEST_P(RingThreads, CopyNoFrameThatIsAcquiredBetweenTakes) {
    const gl::Binding own = gl::current_binding();
    Ring ring = make(3, true);
    std::uint64_t next = 0;
    const Counters before = counters();
    // Two frames find ready slots, and any more need the context.
    for (const int frames : {1, 1, 2, 1, 3, 1, 7, 2, 2}) {
        gl::rebind(own, {});
        for (int count = 0; count < frames; ++count) {
            const Mapping mapping = share::acquire_between_takes(ring, queue());
            put(mapping, pattern(mapping.size(), next++));
        }
        gl::rebind({}, own);
        EXPECT_TRUE(holds(ring.take_latest(), next - 1));
    }
    EXPECT_EQ((counters() - before).copied_bytes, 0U);
}

TEST_P(RingThreads, CarryEveryFrameOfTwoProducersThatResize) {
    constexpr int each = 60;
    Ring ring = make(3);
    const auto produce = [&](int producer) {
        for (int count = 0; count < each;) {
            ASSERT_TRUE(ring.wait_for_slot(long_enough));
            try {
                const Mapping mapping = ring.acquire(stream(), {producer, count});
                put(mapping, pattern(mapping.size(), producer * each + count));
            } catch (const RuleError& error) {
                ASSERT_EQ(error.rule(), Rule::ring_full);  // The other was quicker.
                continue;
            }
            if (++count % 25 == 0) {
                ring.resize(count * (producer == 0 ? 200 : 19));
            }
        }
    };
    auto first = start_thread([&] { produce(0); });
    auto second = start_thread([&] { produce(1); });
    std::array<std::int64_t, 2> seen{};
    for (int count = 0; count < 2 * each && ring.wait_for_frame(long_enough); ++count) {
        const RingFrame frame = ring.take_next();
        const std::int64_t producer = frame.shape()[0];
        EXPECT_EQ(frame.shape()[1], seen.at(producer)++);
        EXPECT_TRUE(gl_get(frame.gl_name(), frame.size()) ==
                    pattern(frame.size(), producer * each + frame.shape()[1]))
            << "frame " << count;
    }
    first.get();
    second.get();
    EXPECT_EQ(seen, (std::array<std::int64_t, 2>{each, each}));
}

TEST_P(RingThreads, SayWhenTheyAreFullAndPublishNothingAfterAThrow) {
    Ring ring = make(2);
    EXPECT_FALSE(ring.wait_for_frame(1ms));
    publish_elsewhere(ring, 2);
    start_thread([&] {
        const Counters before = counters();
        EXPECT_FALSE(ring.wait_for_slot(0s));
        EXPECT_FALSE(ring.wait_for_slot(15ms));
        EXPECT_EQ((counters() - before).host_waits, 1U);
        EXPECT_TRUE(breaks(Rule::ring_full, "the ring", [&] { publish(ring); }));
    }).get();
    EXPECT_TRUE(holds(ring.take_next(), 0));
    EXPECT_TRUE(holds(ring.take_next(), 1));
    const auto fail_half_way = [&] {
        const Mapping mapping = ring.acquire(stream());
        throw std::runtime_error("half a frame");
    };
    for (int count = 0; count < 2; ++count) {
        EXPECT_THROW(start_thread(fail_half_way).get(), std::runtime_error);
        EXPECT_TRUE(holds(ring.take_latest(), 1));
    }
    EXPECT_TRUE(breaks(Rule::wrong_thread, "the ring",
                       [&] { return start_thread([&] { return ring.take_next(); }).get(); }));
}

TEST_P(RingThreads, CloseWakesAWaiterAndSparesWhatIsInUse) {
    Ring ring = make(3);
    publish_elsewhere(ring);
    RingFrame held = ring.take_next();
    const GLuint held_name = held.gl_name();
    Mapping theirs = start_thread([&] { return ring.acquire(stream()); }).get();
    Mapping ours = ring.acquire(stream());
    EXPECT_TRUE(breaks(Rule::close_while_mapped, "the ring", [&] { ring.close(); }));
    ours.unmap();
    EXPECT_TRUE(breaks(Rule::close_while_mapped, "ring", [&] { context.close(); }));

    auto waiter = start_thread([&] { return ring.wait_for_slot(long_enough); });
    EXPECT_EQ(waiter.wait_for(5ms), std::future_status::timeout);
    ring.close();
    ring.close();
    EXPECT_TRUE(breaks(Rule::object_closed, "the ring", [&] { return waiter.get(); }));
    EXPECT_TRUE(breaks(Rule::object_closed, "the ring", [&] { publish(ring); }));
    EXPECT_TRUE(breaks(Rule::object_closed, "the ring", [&] { publish_elsewhere(ring); }));
    EXPECT_TRUE(breaks(Rule::object_closed, "the ring", [&] { return ring.take_next(); }));
    put(theirs, pattern(1001, 1));
    theirs.unmap();
    EXPECT_EQ(ring.waiting_frames(), 0);
    EXPECT_TRUE(holds(held, 0));
    held.hand_back();
    EXPECT_FALSE(glIsBuffer(held_name));
}

TEST_F(GlTest, AContextClosesOverReadySlotsAndEndsTheirProducer) {
    const UsersContext own(UsersContext::Sharing::none);
    own.run([] {
        const gl::Context doomed = gl::Context::current();
        Ring ring = Ring::create(doomed, 64, {.drop_when_full = true});
        auto producer = start_thread([&] {
            for (;; std::this_thread::yield()) {
                put(ring.acquire(Stream::cpu()), Bytes(64));
            }
        });
        for (int count = 0; count < 20 && ring.wait_for_frame(long_enough); ++count) {
            (void)ring.take_latest();
        }
        while (breaks(Rule::close_while_mapped, "ring", [&] { doomed.close(); })) {
            std::this_thread::yield();
        }
        EXPECT_TRUE(breaks(Rule::object_closed, "ring", [&] { producer.get(); }));
    });
}

TEST_F(GlTest, ARouteThatFailsAProducerIsReportedByTheTake) {
    Ring ring = Ring::create(context, 8, {.slots = 1, .share = {.route = Route::registered}});
    start_thread([&] { ring.acquire(Stream::cpu()).unmap(); }).get();
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, "registered", [&] { (void)ring.take_next(); }));
    EXPECT_FALSE(ring.take_next());
    EXPECT_FALSE(ring.take_next());
    ASSERT_EQ(warnings->messages().size(), 1U);
    EXPECT_TRUE(warnings->messages().front().starts_with("cannot prepare the ring's next slot"));
    warnings.emplace();
    EXPECT_EQ(ring.free_slots(), 1);
    EXPECT_EQ(ring.dropped_frames(), 1U);
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "nan", [&] {
        (void)ring.wait_for_slot(std::chrono::duration<double>(std::nan("")));
    }));
}

}  // namespace
}  // namespace lightwell::test
