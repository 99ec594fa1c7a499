#include <atomic>
#include <cmath>
#include <limits>
#include <vector>

#include <gtest/gtest.h>

#include "kernel/accumulate.hpp"
#include "kernel/float16.hpp"
#include "kernel/interruption.hpp"
#include "kernel/parallel.hpp"

namespace lightwell::kernel {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// From the format's definition, for a positive finite number.
double float16_value(unsigned bits) {
    const int exponent = static_cast<int>(bits >> 10);
    const unsigned fraction = bits & 1023;
    return exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
}

TEST(Float16, EveryValueConvertsExactly) {
    for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
        ASSERT_EQ(float16_to_float(bits), float16_value(bits)) << bits;
        ASSERT_EQ(float16_to_float(bits | 0x8000), -float16_value(bits)) << bits;
    }
    EXPECT_EQ(float16_to_float(0xFC00), -infinity);
    EXPECT_TRUE(std::isnan(float16_to_float(0x7C01)));
}

TEST(Float16, RoundsToNearestAndTiesToEven) {
    for (unsigned bits = 0; bits + 1 < 0x7C00; ++bits) {
        const double below = float16_value(bits);
        const double above = float16_value(bits + 1);
        const double middle = (below + above) / 2;
        ASSERT_EQ(round_to_float16(std::nextafter(middle, 0)), below) << bits;
        ASSERT_EQ(round_to_float16(-std::nextafter(middle, infinity)), -above) << bits;
        ASSERT_EQ(round_to_float16(middle), bits % 2 == 0 ? below : above) << bits;
    }
    EXPECT_EQ(round_to_float16(65519.9), 65504);
    EXPECT_EQ(round_to_float16(65520.0), infinity);
    EXPECT_EQ(round_to_float16(-1e300), -infinity);
    EXPECT_TRUE(std::isnan(round_to_float16(std::nan(""))));
}

TEST(ParallelFor, VisitsEachIndexOnce) {
    for (const std::int64_t count : {0, 1, 1000, 200003}) {
        std::vector<int> visits(count);
        std::uint64_t last = 0;
        parallel_for(count, 3, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t index = begin; index < end; ++index) {
                ++visits[index];
                atomic_max(&last, index + 1);
            }
        });
        EXPECT_EQ(visits, std::vector<int>(count, 1));
        EXPECT_EQ(last, count);
    }
}

TEST(ParallelFor, StopsSoonThoughSlowItemsFollowManyQuickOnes) {
    struct Flag : Interrupter {
        [[nodiscard]] bool wants_stop() const override { return is_set; }
        std::atomic<bool> is_set = false;
    } flag;
    constexpr std::int64_t quick = 30'000'001;
    std::atomic<std::int64_t> slow_items = 0;
    const Interruptible scope(&flag);
    const auto body = [&](std::int64_t begin, std::int64_t end) {
        if (begin <= quick && quick < end) {
            slow_items = end - quick;
            flag.is_set = true;
        }
    };
    EXPECT_THROW(parallel_for(100'000'000, 1, body), Interrupted);
    EXPECT_LE(slow_items, 4096);
}

}  // namespace
}  // namespace lightwell::kernel
