#include "core/host_capacity.hpp"

#include <limits>

#include <lightwell/core/device.hpp>

#include "support/scratch.hpp"

namespace lightwell {
namespace {

/// A host of 1000 KiB, of which 800 are available.
class Capacity : public test::Scratch {
protected:
    void SetUp() override {
        Scratch::SetUp();
        write("proc/meminfo", "MemTotal: 1000 kB\nMemFree: 5 kB\nMemAvailable:   800 kB\n");
    }

    void write(std::string_view name, std::string_view text) const { (void)file_with(name, text); }

    void expect(std::int64_t total, std::int64_t available) const {
        const core::HostCapacity capacity = core::host_capacity(at("."));
        EXPECT_EQ(capacity.total, total);
        EXPECT_EQ(capacity.available, available);
    }
};

TEST_F(Capacity, IsTheHostsWithoutALimit) {
    expect(1'024'000, 819'200);
    write("proc/self/cgroup", "4:memory:/user\n0::/user\n");
    write("sys/fs/cgroup/user/memory.max", "max\n");
    write("sys/fs/cgroup/memory/user/memory.limit_in_bytes", "9223372036854771712\n");
    expect(1'024'000, 819'200);
}

TEST_F(Capacity, IsWithinTheTightestGroupAboveTheProcess) {
    write("proc/self/cgroup", "0::/batch/job:7/step\n");
    write("sys/fs/cgroup/batch/memory.max", "9000\n");
    write("sys/fs/cgroup/batch/memory.stat", "anon 5000\nfile 4000\nshmem 500\nanon_thp 70\n");
    write("sys/fs/cgroup/batch/job:7/memory.max", "6000\n");
    write("sys/fs/cgroup/batch/job:7/memory.stat", "anon 1000\nfile 4000\nshmem 500\n");
    write("sys/fs/cgroup/batch/job:7/step/memory.max", "max\n");
    write("sys/fs/cgroup/batch/other/memory.max", "10\n");
    expect(6000, 3500);
}

TEST_F(Capacity, IsWithinAContainerThatSeesOnlyItsOwnGroup) {
    write("proc/self/cgroup", "5:cpu,cpuacct:/docker/ab\n4:memory:/docker/ab\n0::/\n");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n");
    write("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 2000\ntotal_shmem 300\n");
    expect(6000, 3700);
}

TEST_F(Capacity, OfAFullGroupIsTheFreeSwap) {
    write("proc/self/cgroup", "0::/\n");
    write("sys/fs/cgroup/memory.max", "6000\n");
    write("sys/fs/cgroup/memory.stat", "anon 6100\n");
    expect(6000, 0);
    write("proc/meminfo", "MemTotal: 1000 kB\nMemAvailable: 800 kB\nSwapFree: 2 kB\n");
    expect(6000, 2048);
}

TEST_F(Capacity, ThatIsNotToldRefusesNothing) {
    write("proc/meminfo", "SwapFree: 2 kB\n");
    expect(std::numeric_limits<std::int64_t>::max(), std::numeric_limits<std::int64_t>::max());
}

TEST_F(Capacity, OfThisMachineIsKnown) {
    EXPECT_GT(core::host_capacity().available, 0);
    EXPECT_GT(device_memory(Device::cpu()), 0);
    EXPECT_LT(device_memory(Device::cpu()), std::int64_t{1} << 50);
}

}  // namespace
}  // namespace lightwell
