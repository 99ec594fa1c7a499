#include <lightwell/core/array.hpp>

#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include <lightwell/core/counters.hpp>

#include "core/array_layout.hpp"
#include "core/errors.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"

namespace lightwell {
namespace {

using test::fails_with;

const float element = 0;

TEST(ArrayLayout, FillsInContiguousStrides) {
    EXPECT_EQ(core::checked({&element, DType::float32, {2, 3, 5}}).strides, Dims(60, 20, 4));
    EXPECT_EQ(core::contiguous_strides(DType::int16, {2, 3, 5}, Order::fortran), Dims(2, 4, 12));
}

TEST(ArrayLayout, IgnoresTheStrideOfAnAxisOfOne) {
    const Dims strides{std::numeric_limits<std::int64_t>::min(), 4};
    EXPECT_EQ(core::checked({&element, DType::float32, {1, 5}, strides}).strides, Dims(0, 4));
}

TEST(ArrayLayout, FindsTheBytesOfAFlippedView) {
    const auto range = core::byte_range({&element, DType::float32, {3, 5}, {-64, 8}});
    EXPECT_EQ(range.begin, -128);
    EXPECT_EQ(range.end, 36);
}

TEST(ArrayLayout, RefusesViewsThatCannotExist) {
    const auto checking = [](ArrayView view) { return [view] { (void)core::checked(view); }; };
    const std::int64_t huge = std::int64_t{1} << 62;
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "negative",
                           checking({&element, DType::float32, {2, -3}})));
    EXPECT_TRUE(fails_with(ErrorKind::too_large, "2^40",
                           checking({&element, DType::float32, {huge, huge}})));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "needs 2 strides",
                           checking({&element, DType::float32, {2, 3}, {4}})));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "past any address",
                           checking({&element, DType::float32, {3, 3}, {huge, 4}})));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "null",
                           checking({nullptr, DType::float32, {2, 3}})));
    EXPECT_TRUE(fails_with(ErrorKind::invalid_argument, "element type",
                           checking({&element, static_cast<DType>(99), {2, 3}})));
    EXPECT_NO_THROW(checking({nullptr, DType::float32, {0, 3}})());
}

TEST(Dims, PrintsAsNumPyDoes) {
    EXPECT_EQ(to_string(Dims()), "()");
    EXPECT_EQ(to_string(Dims(3)), "(3,)");
    EXPECT_EQ(to_string(Dims(480, 640)), "(480, 640)");
}

TEST(Messages, KeepAUsersTextOnOneShortLine) {
    EXPECT_EQ(core::quote("a\nb\x1b"), "'a\\x0ab\\x1b'");
    EXPECT_LT(core::quote(std::string(100000, 'x')).size(), 500);
    EXPECT_EQ(core::format_bytes(std::int64_t{3} << 29), "1.5 GiB");
}

TEST(Devices, AMissingOneIsAnErrorWithAReason) {
    const int count = cuda_status().device_count;
    EXPECT_EQ(cuda_status().reason.empty(), count > 0);
    EXPECT_TRUE(fails_with(ErrorKind::unavailable, count > 0 ? "no device" : cuda_status().reason,
                           [&] { (void)Array(DType::uint8, {4}, Device::cuda(count)); }));
}

class Arrays : public test::DeviceTest {};
LIGHTWELL_ON_EACH_DEVICE(Arrays);

TEST_P(Arrays, TravelToTheDeviceAndBackCounted) {
    const Array host(DType::int32, {7, 3}, Device::cpu(), Order::fortran);
    std::iota(static_cast<int*>(host.data()), static_cast<int*>(host.data()) + 21, 1);
    const Counters before = counters();
    const Array there = host.to(device());
    const Array back = there.to(Device::cpu());
    EXPECT_EQ(there.device(), device());
    EXPECT_EQ(back.strides(), Dims(4, 28));
    EXPECT_EQ(std::memcmp(back.data(), host.data(), 84), 0);
    EXPECT_EQ((counters() - before).host_bytes, on_cuda() ? 168 : 0);
}

TEST_P(Arrays, AnAllocationThatFailsSaysHowLargeItWas) {
    EXPECT_TRUE(fails_with(ErrorKind::out_of_memory, "8.0 TiB", [] {
        (void)Array(DType::float64, {1 << 20, 1 << 20}, device());
    }));
}

}  // namespace
}  // namespace lightwell
